"""The plan stage: settle which model a run uses, and which documents it is to extract."""

from collections.abc import Sequence

from sqlalchemy import Connection

from causal_etl.models.registry import catalogue
from causal_etl.warehouse import queue
from causal_etl.warehouse.runs import Run


def plan(connection: Connection, run: Run, *, released: Sequence[int] = ()) -> list[int]:
    """The run's batches. A replay gets the documents that it has `released`, and the ones that it loaded."""
    model = queue.pinned(connection, run) or catalogue.ensure_active(connection)
    return queue.make_batches(connection, run, model.version, released)
