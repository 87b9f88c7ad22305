"""The two Airflow DAGs that take in news and filings and extract what caused what."""

from datetime import UTC, datetime, timedelta
from typing import Any

from airflow.sdk import CronDataIntervalTimetable, dag

from causal_etl.airflow.tasks import announce, audit, freshness, ingest, load, models, plan, start

RUNBOOK = """
### When a run fails
The `audit` task's error names every cause. Whatever could be loaded has been.

| It says | Do this |
|---|---|
| A source failed | Run `causal-etl sources check`, then clear the run. Only what is missing is fetched. |
| Records were quarantined | `causal-etl quarantine list` says why. Fix it, then `causal-etl quarantine replay`. |
| Documents were not extracted | Read the failed model task's log, then clear the run. Staged results are kept. |
| A source has given nothing new | The `freshness` task says so, once. Run `causal-etl sources check`. |
"""
DAILY = """
Takes in one UTC day, and extracts that day's documents that the active model has not done.

**Backfill this DAG.** Finished days cost next to nothing. To extract them again with a newly promoted model, set
*Reprocess Behavior* to *All Runs*.
"""
LATEST = """
Takes in whatever is new, and extracts the documents that no model has done, whatever their date.
"""

COMMON: dict[str, Any] = {
    "start_date": datetime(1990, 1, 1, tzinfo=UTC),
    "catchup": False,
    "is_paused_upon_creation": False,  # a backfill of a paused DAG waits for ever
    "tags": ["causal-news"],
}
TASKS = {
    "owner": "causal-news",
    "retries": 3,
    "retry_delay": timedelta(minutes=1),
    "retry_exponential_backoff": 2,
    "execution_timeout": timedelta(hours=6),
    "weight_rule": "absolute",
}


def flow(*, daily: bool) -> None:
    sources = start(daily=daily)
    # A backfill may hold only a few workers with downloads, or the hourly run would find none free.
    taken = ingest.override(max_active_tis_per_dag=2 if daily else None).expand(source=sources)
    batches = plan()
    taken >> batches
    models.expand(batch=batches) >> load() >> [announce(), audit(sources)]
    if not daily:
        taken >> freshness()


@dag(
    # A backfill's days are picked in the browser's time zone. 10:30 UTC is on the same date from UTC-10 to UTC+13.
    schedule=CronDataIntervalTimetable("30 10 * * *", timezone="UTC"),
    default_args=TASKS | {"priority_weight": 1},
    doc_md=DAILY + RUNBOOK,
    **COMMON,
)
def causal_news_daily() -> None:
    flow(daily=True)


@dag(
    schedule="@hourly",
    max_active_runs=1,
    default_args=TASKS | {"priority_weight": 100},  # first in line for every free slot
    doc_md=LATEST + RUNBOOK,
    **COMMON,
)
def causal_news_latest() -> None:
    flow(daily=False)


causal_news_daily()
causal_news_latest()
