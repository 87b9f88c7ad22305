"""The Airflow DAG that sends each watch list's digest."""

from datetime import UTC, datetime, timedelta

from airflow.sdk import CronTriggerTimetable, dag

from causal_etl import settings
from causal_etl.airflow.digest_tasks import DIGEST_NOTIFIER, send, start

RUNBOOK = f"""
Sends each watch list the stories that have arrived since its last digest, through the notifier in `{DIGEST_NOTIFIER}`.
Without that variable the run is skipped, and a list with no news is sent nothing.

A failed run loses nothing: its stories go in the next digest. Clearing a task is safe, since a run sends to a list only
once. To send what has arrived since, trigger a new run.
"""


@dag(
    schedule=CronTriggerTimetable(settings.digest_schedule(), timezone="UTC"),
    start_date=datetime(2020, 1, 1, tzinfo=UTC),
    catchup=False,
    max_active_runs=1,
    is_paused_upon_creation=False,
    tags=["causal-news"],
    default_args={"owner": "causal-news", "retries": 3, "execution_timeout": timedelta(minutes=30)},
    doc_md=RUNBOOK,
)
def causal_digest() -> None:
    send.expand(watch_list_id=start())


causal_digest()
