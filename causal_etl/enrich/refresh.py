"""What the pipeline calls, inside its own transactions, to keep the views in step with its tables."""

from collections.abc import Collection, Iterator, Sequence

from sqlalchemy import Connection, Engine, text

from causal_etl.enrich import names
from causal_etl.enrich.deriver import Deriver
from causal_etl.enrich.shown import choose_shown, with_revisions
from causal_etl.enrich.statements import prepare_rewrite, write_statements
from causal_etl.enrich.stories import grouping as stories
from causal_etl.enrich.stories.search import Sketches, sketch_stored
from causal_etl.warehouse.database import lock_writes
from causal_etl.warehouse.identity.parting import part_unrelated

_DOCUMENTS_AT_ONCE = 1000
_OUTDATED_AT_ONCE = 250

_EXTRACTIONS_OF = text("SELECT extraction_id FROM causal.extractions WHERE document_id = ANY(:ids)")
_EXTRACTED_REVISIONS = text("""
    SELECT DISTINCT document_id FROM causal.documents JOIN causal.extractions USING (document_id)
    WHERE identity IN (SELECT identity FROM causal.documents WHERE document_id = ANY(:ids))
""")
_WITH_A_CHOICE = text("""
    SELECT document_id FROM causal.extractions own
    WHERE model_version = (SELECT model_version FROM causal.activations ORDER BY activation_id DESC LIMIT 1)
        AND EXISTS (
            SELECT FROM causal.extractions other
            WHERE other.document_id = own.document_id AND other.model_version <> own.model_version
        )
""")
_QUOTING = text("SELECT document_id FROM causal.statements WHERE quote = ANY(:sentences)")
_NEXT_OUTDATED = text("SELECT * FROM causal.outdated_documents ORDER BY document_id LIMIT :most")
_REGROUPED = text("UPDATE causal.outdated_documents SET regroup = false WHERE document_id = ANY(:ids)")
_TAKE_OUTDATED = text("DELETE FROM causal.outdated_documents WHERE document_id = ANY(:ids) RETURNING document_id")


def documents_loaded(connection: Connection, document_ids: Collection[int], sketches: Sketches) -> None:
    """After revisions are added, restored or corrected. Commit, and then call `group_stories`."""
    lock_writes(connection)
    stories.enrol(connection, document_ids, sketches)
    _write_all(connection, document_ids)
    choose_shown(connection, connection.scalars(_EXTRACTED_REVISIONS, {"ids": list(document_ids)}).all())


def group_stories(engine: Engine, document_ids: Collection[int]) -> None:
    """Join loaded documents to their copies. The write lock is taken only once those are found."""
    with engine.begin() as connection:
        proposal = stories.propose(connection, document_ids)
        lock_writes(connection)
        choose_shown(connection, stories.settle(connection, proposal))


def group_pending(engine: Engine) -> None:
    """Finish the grouping that an interrupted load left."""
    while True:
        with engine.connect() as connection:
            if not (document_ids := stories.pending(connection, _DOCUMENTS_AT_ONCE)):
                return
        group_stories(engine, document_ids)


def extractions_loaded(connection: Connection, extraction_ids: Collection[int], deriver: Deriver | None = None) -> None:
    """After extractions and their relations are added. Give a prepared deriver, and the lock is held only briefly."""
    lock_writes(connection)
    choose_shown(connection, write_statements(connection, extraction_ids, deriver))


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
    named = names.named_in(connection, extraction_ids)
    delete = text("DELETE FROM causal.extractions WHERE extraction_id = ANY(:ids) RETURNING document_id")
    choose_shown(connection, connection.scalars(delete, {"ids": list(extraction_ids)}).all())
    names.forget_unused(connection, named)


def delete_documents(connection: Connection, document_ids: Collection[int]) -> None:
    """Delete revisions with all that came from them, feedback included. Their copies take their place in the views."""
    lock_writes(connection)
    ids = {"ids": list(document_ids)}
    sentences = connection.scalars(text("SELECT sentence FROM causal.feedback WHERE document_id = ANY(:ids)"), ids)
    quoting = connection.scalars(_QUOTING, {"sentences": sentences.all()})
    copies = stories.with_copies(connection, document_ids)
    affected = {*quoting, *copies, *with_revisions(connection, document_ids)}
    named = names.named_in(connection, _extractions_of(connection, document_ids))
    connection.execute(text("DELETE FROM causal.documents WHERE document_id = ANY(:ids)"), ids)
    stories.settle(connection, stories.propose(connection, copies))
    rewrite(connection, affected)
    names.forget_unused(connection, named)


def catch_up(engine: Engine) -> Iterator[int]:
    """Work out afresh the documents that are marked as outdated. Yields the size of each batch once it is committed."""
    while True:
        with engine.begin() as connection:
            if not (outdated := connection.execute(_NEXT_OUTDATED, {"most": _OUTDATED_AT_ONCE}).all()):
                return
            document_ids = [each.document_id for each in outdated]
            regrouped = stories.with_copies(connection, [each.document_id for each in outdated if each.regroup])
            sketches = sketch_stored(connection, regrouped)
            deriver = prepare_rewrite(connection, _extractions_of(connection, document_ids))
            lock_writes(connection)
            taken = connection.scalars(_TAKE_OUTDATED, {"ids": document_ids}).all()
            regrouped |= part_unrelated(connection, regrouped)
            stories.enrol(connection, regrouped, sketches)
            connection.execute(_REGROUPED, {"ids": list(regrouped)})
            _write_all(connection, taken, deriver)
            choose_shown(connection, {*taken, *regrouped})
        group_stories(engine, regrouped)
        yield len(document_ids)


def rewrite(connection: Connection, document_ids: Collection[int]) -> None:
    """Work out these documents' statements afresh. The caller holds the write lock."""
    _write_all(connection, document_ids)
    choose_shown(connection, document_ids)


def _write_all(connection: Connection, document_ids: Collection[int], deriver: Deriver | None = None) -> None:
    if extraction_ids := _extractions_of(connection, document_ids):
        write_statements(connection, extraction_ids, deriver)


def _extractions_of(connection: Connection, document_ids: Collection[int]) -> Sequence[int]:
    return connection.scalars(_EXTRACTIONS_OF, {"ids": list(document_ids)}).all()
