"""The Airflow DAGs that take in news and filings and extract what caused what."""

from datetime import UTC, datetime, timedelta
from typing import Any

from airflow.sdk import CronDataIntervalTimetable, Param, dag

from causal_etl.airflow.tasks import announce, audit, batches, freshness, ingest, load, models, plan, start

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

Backfill it to fill a short gap. For more than a few days, `causal_news_range` is quicker.
"""
RANGE = """
Takes in every UTC day from the first to the last, and extracts their documents that the active model has not done.

**Trigger this DAG to load history,** or to extract it again after a promotion. The hourly and daily runs go first.
To stop it, mark the run as failed. To resume, clear the run or trigger the same days: nothing is done twice.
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
    sources = start("daily" if daily else "hourly")
    # A backfill may hold only a few workers with downloads, or the hourly run would find none free.
    taken = ingest.override(max_active_tis_per_dag=2 if daily else None).expand(source=sources)
    planned = plan()
    taken >> planned
    models.expand(batch=planned) >> load() >> [announce(), audit(sources)]
    if not daily:
        taken >> freshness()


@dag(
    # A backfill's days are picked in the browser's time zone. 10:30 UTC is on the same date from UTC-10 to UTC+13.
    schedule=CronDataIntervalTimetable("30 10 * * *", timezone="UTC"),
    default_args=TASKS | {"priority_weight": 10},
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


@dag(
    schedule=None,
    params={
        "first_day": Param(type="string", format="date", title="First day"),
        "last_day": Param(type="string", format="date", title="Last day", description="This day is included."),
    },
    max_active_runs=1,
    default_args=TASKS | {"priority_weight": 3},
    doc_md=RANGE + RUNBOOK,
    **COMMON,
)
def causal_news_range() -> None:
    sources = start("range")
    planned = plan()
    ingest.override(max_active_tis_per_dag=2).expand(source=sources) >> planned
    batches.expand(batch=planned) >> [announce(), audit(sources)]


causal_news_daily()
causal_news_range()
causal_news_latest()
