"""The Airflow DAG that retrains the taggers."""

from airflow.sdk import dag

from causal_etl.airflow import retraining_tasks as tasks

ABOUT = "Teaches the taggers from analysts' feedback and your own labels, side by side, and picks their rules.\n"


@dag(schedule="0 14 1 * *", doc_md=ABOUT + tasks.RUNBOOK, **tasks.COMMON)
def retrain_extractor() -> None:
    run = tasks.snapshot_labels("extractor")
    members = tasks.train_member.partial(retraining_id=run).expand(member=tasks.list_members(run))
    candidate = members >> tasks.assemble.override(task_id="pick_rules")(run)
    candidate >> tasks.distil(run) >> tasks.evaluate(run) >> tasks.promote_or_reject(run)


retrain_extractor()
