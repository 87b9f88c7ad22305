"""The last stage: compare what the run set out to do with what the warehouse holds, and give the verdict."""

import logging
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, Engine, Row, text

from causal_etl.errors import NonRetryableError, UserError
from causal_etl.pipeline.validation import data_docs
from causal_etl.warehouse import queue, runs
from causal_etl.warehouse.database import lock_writes
from causal_etl.warehouse.runs import Run

_MODEL_FAILURES = text("""
    SELECT count(*) FILTER (WHERE stage = 'model') AS documents,
           count(*) FILTER (WHERE stage = 'relations') AS relations
    FROM causal.quarantine WHERE run_id = :run_id AND quarantined_at >= :started_at
""")

log = logging.getLogger(__name__)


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
    try:
        data_docs.prune(engine)
    except (UserError, OSError) as failure:
        log.warning("Old Data Docs were not deleted: %s", failure)
    if error:
        raise NonRetryableError(error)
    return summary


def _problems(connection: Connection, run: Run) -> Iterator[str]:
    for source, message in runs.unfinished_intakes(connection, run):
        yield f"Source {source} failed: {(message or 'its task did not finish').rstrip('.')}."
    summary = runs.summary(connection, run)
    cause = summary.error if summary.state == "running" else None
    if summary.model_version is None:
        yield f"The run was not planned. {cause or ''}".strip()
    if undone := sum(len(queue.waiting(connection, run, batch)) for batch in queue.batches(connection, run)):
        yield f"{undone:,} documents were not extracted, and are still pending. {cause or ''}".strip()
    failed = connection.execute(_MODEL_FAILURES, summary._asdict()).one()
    if failed.documents > summary.extracted:
        yield f"The model failed on most documents, and {failed.documents:,} were quarantined."
    if failed.relations > summary.relations:
        yield f"Most relations failed validation, and {failed.relations:,} were quarantined."
