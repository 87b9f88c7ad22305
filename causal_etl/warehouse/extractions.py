"""Publishing a model's results. An extraction commits with its relations, and a second attempt is a no-op."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

from sqlalchemy import Connection, text

from causal_etl.warehouse.bulk import copy_rows
from causal_etl.warehouse.database import lock_writes
from causal_etl.warehouse.runs import Run
from causal_models.relations import Relation

_INSERT = text("""
    WITH unstaged AS (DELETE FROM causal.staging WHERE document_id = ANY (:document_ids) AND model_version = :version)
    INSERT INTO causal.extractions (document_id, model_version, run_id, extracted_at)
    SELECT document_id, :version, :run_id, statement_timestamp()
    FROM causal.documents WHERE document_id = ANY (:document_ids) ORDER BY document_id
    ON CONFLICT (document_id, model_version) DO NOTHING
    RETURNING document_id, extraction_id
""")
_COUNT = text("""
    UPDATE causal.runs SET extracted = extracted + :extracted, relations = relations + :relations WHERE run_id = :run_id
""")


def load_extractions(
    connection: Connection, run: Run, version: str, found: Mapping[int, Sequence[Relation]]
) -> dict[int, int]:
    """Load each document's relations. Returns the new extractions, by document: none for one that was done already."""
    lock_writes(connection)
    added = connection.execute(_INSERT, {"run_id": run.run_id, "version": version, "document_ids": list(found)}).all()
    rows = [
        {"extraction_id": extraction_id, **asdict(relation)}
        for document_id, extraction_id in added
        for relation in found[document_id]
    ]
    copy_rows(connection, "causal.relations", rows)
    connection.execute(_COUNT, {"run_id": run.run_id, "extracted": len(added), "relations": len(rows)})
    return {row.document_id: row.extraction_id for row in added}
