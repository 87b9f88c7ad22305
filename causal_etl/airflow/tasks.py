"""The stages as Airflow tasks. Each imports its stage only when it runs, so that parsing a DAG stays quick."""

import logging
import os
from collections.abc import Mapping
from datetime import UTC, date, datetime, timedelta
from typing import TYPE_CHECKING, Any

from airflow.sdk import Asset, get_current_context, task, task_group
from airflow.sdk.exceptions import AirflowFailException, AirflowSkipException

from causal_etl.airflow.alerts import notifiers
from causal_etl.airflow.names import GPU_POOL, GPU_QUEUE, RELATIONS_ASSET

if TYPE_CHECKING:
    from causal_etl.warehouse.runs import Mode

RELATIONS = Asset(RELATIONS_ASSET)
EARLIEST_DAY = date(1900, 1, 1)

log = logging.getLogger(__name__)


@task
def start(mode: "Mode") -> list[str]:
    """Upgrade the warehouse, open the run, and list its sources."""
    from causal_etl.airflow import worker
    from causal_etl.pipeline import inputs, upgrade
    from causal_etl.warehouse import ranges, runs

    context = get_current_context()
    dag_run = context["dag_run"]
    # Not the data interval, which for a manual run is the day before the one picked.
    moment = dag_run.logical_date or dag_run.run_after - timedelta(days=1)
    day = moment.astimezone(UTC).date() if mode == "daily" else None
    days = _days_asked_for(context["params"]) if mode == "range" else None
    if mode == "hourly" and inputs.RUN_INPUT in os.environ:
        mode = "manual"
    sources = list(inputs.sources(mode))
    with worker.warehouse() as engine:
        upgrade.upgrade(engine, seconds=upgrade.SECONDS_IN_A_RUN)
        with engine.begin() as connection:
            run = runs.start(connection, dag_run.dag_id, dag_run.run_id, mode, sources, day)
            if days:
                ranges.open_range(connection, run, *days)
    return sources


def _days_asked_for(params: Mapping[str, Any]) -> tuple[date, date]:
    first, last = date.fromisoformat(params["first_day"]), date.fromisoformat(params["last_day"])
    if first > last:
        raise AirflowFailException(f"The first day, {first}, is after the last, {last}. Trigger a new run.")
    if first < EARLIEST_DAY or last > datetime.now(UTC).date():
        raise AirflowFailException(f"The days must lie between {EARLIEST_DAY} and today. Trigger a new run.")
    return first, last


@task(map_index_template="{{ task.op_kwargs['source'] }}")
def ingest(source: str) -> None:
    """Fetch, keep, read, validate and load whatever one source has that is not yet taken."""
    from causal_etl.airflow import worker
    from causal_etl.pipeline import ingest, ingest_range, inputs

    with worker.current_run() as (engine, run):
        take = ingest_range.take_range if run.mode == "range" else ingest.take_day
        ingest.ingest(engine, run, inputs.sources(run.mode)[source], take)


@task(trigger_rule="all_done", on_failure_callback=notifiers())
def freshness() -> None:
    """Fail, once for each silence, when a source has given nothing new for longer than its limit."""
    from causal_etl.airflow import worker
    from causal_etl.pipeline import freshness, inputs

    with worker.current_run() as (engine, run), engine.begin() as connection:
        alerts = freshness.newly_quiet(connection, inputs.sources(run.mode).values())
    if alerts:
        raise AirflowFailException(" ".join(alerts))


@task(trigger_rule="all_done")
def plan() -> list[int]:
    """Pin the active model, and split the pending documents into batches."""
    from causal_etl.airflow import worker
    from causal_etl.pipeline import plan

    with worker.model_stage() as (engine, run):
        return plan.plan(engine, run)


@task(queue=GPU_QUEUE, pool=GPU_POOL)
def classify(batch: int) -> int:
    """Find the sentences that may hold a cause."""
    from causal_etl.airflow import worker
    from causal_etl.pipeline import inference

    with worker.model_stage() as (engine, run):
        inference.run_stage(engine, run, batch, inference.CLASSIFY)
    return batch


@task(queue=GPU_QUEUE, pool=GPU_POOL)
def extract(batch: int) -> None:
    """Find the causes and effects in those sentences."""
    from causal_etl.airflow import worker
    from causal_etl.pipeline import inference

    with worker.model_stage() as (engine, run):
        inference.run_stage(engine, run, batch, inference.EXTRACT)


@task_group(prefix_group_id=False)
def models(batch: int) -> None:
    """A mapped group, so that each batch's extraction waits only for its own classification."""
    extract(classify(batch))  # type: ignore[arg-type]  # Airflow swaps in the task's result


@task(trigger_rule="all_done")
def load(batch: int | None = None) -> None:
    """Validate the staged relations, of one batch or of all, and publish them."""
    from causal_etl.airflow import worker
    from causal_etl.pipeline import load

    with worker.model_stage() as (engine, run):
        load.load(engine, run, None if batch is None else [batch])


@task_group(prefix_group_id=False)
def batches(batch: int) -> None:
    """For a long run: each batch is published as soon as it is done, and is finished before another is begun."""
    classified = classify.override(priority_weight=1)(batch)
    extracted = extract.override(priority_weight=2)(classified)  # type: ignore[arg-type]
    extracted >> load.override(priority_weight=3, trigger_rule="all_success")(batch)


@task(trigger_rule="all_done", outlets=[RELATIONS])
def announce() -> None:
    """Emit an asset event, if relations landed."""
    from causal_etl.airflow import worker
    from causal_etl.warehouse import runs

    with worker.current_run() as (engine, run), engine.connect() as connection:
        summary = runs.summary(connection, run)
    if not summary.relations:
        raise AirflowSkipException("No relations landed.")
    get_current_context()["outlet_events"][RELATIONS].extra = {
        "run_id": run.run_id,
        "day": run.day.isoformat() if run.day else None,
        "relations": summary.relations,
        "model_version": summary.model_version,
    }


@task(trigger_rule="all_done", on_failure_callback=notifiers())
def audit(sources: list[str] | None) -> None:
    """Write the Data Docs' index, delete old ones, and fail the run if any part of it is undone."""
    from causal_etl.airflow import worker
    from causal_etl.pipeline import audit
    from causal_etl.warehouse import runs

    if sources is None:  # a cleared run would otherwise be judged by the row that its last attempt left
        raise AirflowFailException(worker.NOT_STARTED)
    with worker.current_run() as (engine, run):
        summary = audit.audit(engine, run)
    log.info("%s\nData Docs: %s", runs.describe(summary), summary.data_docs)
