"""The plan stage: settle which model a run uses, and which documents it is to extract."""

from collections.abc import Sequence

from sqlalchemy import Connection, Engine

from causal_etl.models.registry import catalogue, store
from causal_etl.warehouse import queue
from causal_etl.warehouse.runs import Run


def plan(connection: Connection, run: Run, *, released: Sequence[int] = ()) -> list[int]:
    """The run's batches. A replay gets the documents that it has `released`, and the ones that it loaded."""
    model = queue.pinned(connection, run) or catalogue.ensure_active(connection)
    return queue.make_batches(connection, run, model.version, released)


def plan_run(engine: Engine, run: Run) -> list[int]:
    """Plan, and see to it that the model which is about to make rows can be rolled back to."""
    with engine.begin() as connection:
        batches, model = plan(connection, run), queue.pinned(connection, run)
    if batches and model:
        store.keep_shipped(model)
    return batches
