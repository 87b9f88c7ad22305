"""What the pipeline calls, inside its own transactions, to keep the views in step with its tables."""

from collections.abc import Collection

from sqlalchemy import Connection, text

from causal_etl.enrich.shown import choose_shown, with_revisions
from causal_etl.enrich.statements import write_statements
from causal_etl.enrich.stories import grouping as stories
from causal_etl.warehouse.database import lock_writes

_DOCUMENTS_AT_ONCE = 1000

_EXTRACTIONS_OF = text("SELECT extraction_id FROM causal.extractions WHERE document_id = ANY(:ids)")
_WITH_A_CHOICE = text("""
    SELECT document_id FROM causal.extractions own
    WHERE model_version = (SELECT model_version FROM causal.activations ORDER BY activation_id DESC LIMIT 1)
        AND EXISTS (
            SELECT FROM causal.extractions other
            WHERE other.document_id = own.document_id AND other.model_version <> own.model_version
        )
""")
_QUOTING = text("SELECT document_id FROM causal.statements WHERE quote = ANY(:sentences)")
_TAKE_OUTDATED = text("""
    DELETE FROM causal.outdated_documents
    WHERE document_id IN (SELECT document_id FROM causal.outdated_documents ORDER BY document_id LIMIT :limit)
    RETURNING document_id
""")


def documents_loaded(connection: Connection, document_ids: Collection[int]) -> None:
    """After revisions are added, renumbered or corrected."""
    lock_writes(connection)
    former_copies = stories.with_copies(connection, document_ids)
    stories.place(connection, former_copies)
    _write_all(connection, document_ids)
    choose_shown(connection, former_copies)


def extractions_loaded(connection: Connection, extraction_ids: Collection[int]) -> None:
    """After extractions and their relations are added."""
    lock_writes(connection)
    choose_shown(connection, write_statements(connection, extraction_ids))


def model_activated(connection: Connection) -> None:
    """After a promotion or a rollback. Only documents that this model and another have both done can change."""
    lock_writes(connection)
    for document_ids in connection.scalars(_WITH_A_CHOICE).partitions(_DOCUMENTS_AT_ONCE):
        choose_shown(connection, document_ids)


def feedback_changed(connection: Connection, document_id: int, sentence: str) -> None:
    quoting = connection.scalars(_QUOTING, {"sentences": [sentence]})
    rewrite(connection, {*quoting, *with_revisions(connection, [document_id])})


def delete_extractions(connection: Connection, extraction_ids: Collection[int]) -> None:
    lock_writes(connection)
    delete = text("DELETE FROM causal.extractions WHERE extraction_id = ANY(:ids) RETURNING document_id")
    choose_shown(connection, connection.scalars(delete, {"ids": list(extraction_ids)}).all())


def delete_documents(connection: Connection, document_ids: Collection[int]) -> None:
    """Delete revisions with all that came from them, feedback included. Their copies take their place in the views."""
    lock_writes(connection)
    ids = {"ids": list(document_ids)}
    sentences = connection.scalars(text("SELECT sentence FROM causal.feedback WHERE document_id = ANY(:ids)"), ids)
    quoting = connection.scalars(_QUOTING, {"sentences": sentences.all()})
    copies = stories.with_copies(connection, document_ids)
    affected = {*quoting, *copies, *with_revisions(connection, document_ids)}
    connection.execute(text("DELETE FROM causal.documents WHERE document_id = ANY(:ids)"), ids)
    stories.place(connection, copies)
    rewrite(connection, affected)


def catch_up(connection: Connection) -> int:
    """Work out afresh some of the documents that a migration marked as outdated. Returns how many; 0 at the end."""
    lock_writes(connection)
    if document_ids := connection.scalars(_TAKE_OUTDATED, {"limit": _DOCUMENTS_AT_ONCE}).all():
        documents_loaded(connection, document_ids)
    return len(document_ids)


def rewrite(connection: Connection, document_ids: Collection[int]) -> None:
    """Work out these documents' statements afresh. The caller holds the write lock."""
    _write_all(connection, document_ids)
    choose_shown(connection, document_ids)


def _write_all(connection: Connection, document_ids: Collection[int]) -> None:
    if extraction_ids := connection.scalars(_EXTRACTIONS_OF, {"ids": list(document_ids)}).all():
        write_statements(connection, extraction_ids)
