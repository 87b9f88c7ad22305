"""The Airflow DAG that keeps logs and unused models from filling the disk."""

from datetime import UTC, datetime, timedelta

from airflow.sdk import CronTriggerTimetable, dag

from causal_etl.airflow.cleanup_tasks import clean_registry, clean_worker
from causal_etl.airflow.names import GPU_QUEUE
from causal_etl.settings import KEPT_DAYS

RUNBOOK = f"""
Deletes what is over {KEPT_DAYS} days old: the task logs of the causal-news DAGs, and retraining's candidates that were
never promoted. It keeps every model that has been active, and every model that you added.

A failed run loses nothing, and the next one does its work. To keep these, pause this DAG.
"""


@dag(
    schedule=CronTriggerTimetable("45 3 * * *", timezone="UTC"),
    start_date=datetime(2020, 1, 1, tzinfo=UTC),
    catchup=False,
    max_active_runs=1,
    is_paused_upon_creation=False,
    tags=["causal-news"],
    default_args={"owner": "causal-news", "retries": 2, "execution_timeout": timedelta(hours=1)},
    doc_md=RUNBOOK,
)
def causal_cleanup() -> None:
    clean_registry()
    clean_worker()
    clean_worker.override(task_id="clean_model_worker", queue=GPU_QUEUE)()


causal_cleanup()
