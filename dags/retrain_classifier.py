"""The Airflow DAG that retrains the sentence classifier."""

from airflow.sdk import dag

from causal_etl.airflow import retraining_tasks as tasks

ABOUT = "Teaches the sentence classifier from analysts' feedback and your own labels: SupCon, then fine-tuning.\n"


@dag(schedule="0 2 * * SUN", doc_md=ABOUT + tasks.RUNBOOK, **tasks.COMMON)
def retrain_classifier() -> None:
    run = tasks.snapshot_labels("classifier")
    candidate = tasks.supcon(run) >> tasks.fine_tune(run) >> tasks.assemble(run)
    candidate >> tasks.distil(run) >> tasks.evaluate(run) >> tasks.promote_or_reject(run)


retrain_classifier()
