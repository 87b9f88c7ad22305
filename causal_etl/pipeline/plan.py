"""The plan stage: settle which model a run uses, and which documents it is to extract."""

from collections.abc import Sequence

from sqlalchemy import Engine

from causal_etl.models.registry import catalogue, store
from causal_etl.warehouse import queue
from causal_etl.warehouse.runs import Run


def plan(engine: Engine, run: Run, *, released: Sequence[int] = ()) -> list[int]:
    """The run's batches. A replay gets the documents that it has `released`, and the ones that it loaded."""
    with engine.begin() as connection:
        model = queue.pinned(connection, run) or catalogue.ensure_active(connection)
    with engine.begin() as connection:  # apart from that, so that planning years does not hold the write lock
        batches = queue.make_batches(connection, run, model.version, released)
    if batches:
        store.keep_shipped(model)
    return batches
