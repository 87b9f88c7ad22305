"""The stages as Airflow tasks. Each imports its stage only when it runs, so that parsing a DAG stays quick."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any

from airflow.sdk import task
from airflow.sdk.exceptions import AirflowFailException, AirflowSkipException

from causal_etl.airflow.alerts import notifiers
from causal_etl.airflow.names import GPU_QUEUE, TRAINING_POOL

if TYPE_CHECKING:
    from causal_etl.models.retraining.jobs import Part
    from causal_etl.models.retraining.training import Trainer

RUNBOOK = """
With a GPU, it trains the ensemble and distils it into `fast`. Otherwise it trains `fast` itself. The
candidate is promoted only if it is no worse than the active model. `causal-etl models report` shows the scores.

| What happened | Do this |
|---|---|
| Everything was skipped | Nothing is new. Mark sentences as complete in the explorer, or add a file of labels. |
| It needs the torch extra | Install it on the worker that serves the `gpu` queue. |
| A task failed | Read its log, then clear it. Training carries on from its checkpoint. |
| The candidate was rejected | Nothing has changed. `causal-etl models promote VERSION` overrules the gate. |
| The candidate was superseded | Another model became active during the run. Trigger a new run. |
| The promoted model disappoints | `causal-etl models rollback` |
"""
COMMON: dict[str, Any] = {
    "start_date": datetime(2020, 1, 1, tzinfo=UTC),
    "catchup": False,
    "max_active_runs": 1,
    "is_paused_upon_creation": True,
    "tags": ["causal-news", "retraining"],
    "default_args": {
        "owner": "causal-news",
        "queue": GPU_QUEUE,
        "pool": TRAINING_POOL,
        "retries": 2,
        "retry_delay": timedelta(minutes=5),
        "execution_timeout": timedelta(hours=12),
        "weight_rule": "absolute",
        "priority_weight": 0,  # last in line for a free worker
        "on_failure_callback": notifiers(),
    },
}

log = logging.getLogger(__name__)


@task
def snapshot_labels(part: "Part") -> int:
    """Fix and hash what there is to learn from, or skip the run if none of it is new."""
    _require_torch()
    from causal_etl.airflow import worker
    from causal_etl.models.retraining import planning
    from causal_etl.warehouse.schema import migrate

    with worker.warehouse() as engine:
        migrate(engine)
        try:
            return planning.begin(engine, part, planning.chosen_syllabus()).retraining_id
        except planning.NothingNew as reason:
            raise AirflowSkipException(str(reason)) from None


@task
def supcon(retraining_id: int) -> None:
    """Pull sentences of one class together, and push the classes apart."""
    with _trainer(retraining_id) as trainer:
        trainer.train("supcon", *trainer.members())


@task
def fine_tune(retraining_id: int) -> None:
    """Train the classifier, and any head that shares its encoder."""
    with _trainer(retraining_id) as trainer:
        trainer.train("fine_tune", *trainer.members())


@task
def list_members(retraining_id: int) -> list[str]:
    """Name the taggers to train."""
    with _trainer(retraining_id) as trainer:
        return trainer.members()


@task(map_index_template="{{ task.op_kwargs['member'] }}")
def train_member(retraining_id: int, member: str) -> None:
    """Train one tagger."""
    with _trainer(retraining_id) as trainer:
        trainer.train("tag", member)


@task
def assemble(retraining_id: int) -> None:
    """Make a model of the trained networks, and pick the rules for new taggers."""
    with _trainer(retraining_id) as trainer:
        trainer.assemble()


@task
def distil(retraining_id: int) -> None:
    """Pass what the ensemble has learnt on to `fast`."""
    with _trainer(retraining_id) as trainer:
        if not trainer.job.student_version:
            raise AirflowSkipException("This run trained fast itself.")
        trainer.distil(trainer.job.student_version)


@task(trigger_rule="none_failed_min_one_success")
def evaluate(retraining_id: int) -> None:
    """Score each candidate and its parent on the promotion set."""
    with _trainer(retraining_id) as trainer:
        from causal_etl.models.retraining import evaluating

        evaluating.evaluate(trainer)


@task
def promote_or_reject(retraining_id: int) -> str | None:
    """Promote a candidate that is no worse than its parent, if that is still the active model."""
    from causal_etl.airflow import worker
    from causal_etl.models.retraining import promotion

    with worker.warehouse() as engine:
        job = promotion.decide(engine, retraining_id)
    log.info("%s\n%s", promotion.describe(job), "\n".join(map(str, promotion.report_rows(job))))
    return job.outcome


def _require_torch() -> None:
    from causal_models import ModelError
    from causal_models.devices import require_torch

    try:
        require_torch("Retraining")
    except ModelError as error:
        raise AirflowFailException(str(error)) from None  # skips the retries


@contextmanager
def _trainer(retraining_id: int) -> Iterator["Trainer"]:
    _require_torch()
    from causal_etl.airflow import worker
    from causal_etl.models.retraining import jobs, planning, training

    with worker.warehouse() as engine:
        with engine.connect() as connection:
            job = jobs.get(connection, retraining_id)
        if job.outcome:
            raise AirflowFailException(f"Retraining {retraining_id} has ended ({job.outcome}). Trigger a new run.")
        yield training.Trainer(engine, job, planning.chosen_syllabus())
