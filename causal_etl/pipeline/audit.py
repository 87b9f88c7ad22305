"""The last stage: compare what the run set out to do with what the warehouse holds, and give the verdict."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, Engine, Row, text

from causal_etl.errors import UserError
from causal_etl.pipeline.errors import Hopeless
from causal_etl.validation import data_docs
from causal_etl.warehouse import queue, runs
from causal_etl.warehouse.database import lock_writes
from causal_etl.warehouse.runs import Run

_MODEL_FAILURES = text("""
    SELECT count(*) FILTER (WHERE stage = 'model') AS documents, r.extracted,
           count(*) FILTER (WHERE stage = 'relations') AS relations, r.relations AS loaded_relations
    FROM causal.runs r
    LEFT JOIN causal.quarantine q ON q.run_id = r.run_id AND q.quarantined_at >= r.started_at
    WHERE r.run_id = :run_id GROUP BY r.run_id
""")


def audit(engine: Engine, run: Run) -> Row[Any]:
    """Close the run, and return its row. Raises if any part of it is undone."""
    with engine.connect() as connection:
        error = " ".join(_problems(connection, run)) or None
    index = None
    try:
        index = data_docs.write_index(engine, run)
    except (UserError, OSError) as failure:
        error = f"{error or ''} The Data Docs were not written: {failure}".strip()
    with engine.begin() as connection:
        lock_writes(connection)
        summary = runs.finish(connection, run, error=error, data_docs=index)
        queue.sweep(connection)
    if error:
        raise Hopeless(error)
    return summary


def _problems(connection: Connection, run: Run) -> Iterator[str]:
    for source, message in runs.unfinished_intakes(connection, run):
        yield f"Source {source} failed: {(message or 'its task did not finish').rstrip('.')}."
    if queue.pinned(connection, run) is None:
        yield "The run was not planned."
    if undone := sum(len(queue.waiting(connection, run, batch)) for batch in queue.batches(connection, run)):
        yield f"{undone:,} documents were not extracted, and are still pending."
    failed = connection.execute(_MODEL_FAILURES, {"run_id": run.run_id}).one()
    if failed.documents > failed.extracted:
        yield f"The model failed on most documents, and {failed.documents:,} were quarantined."
    if failed.relations > failed.loaded_relations:
        yield f"Most relations failed validation, and {failed.relations:,} were quarantined."
