"""The load stage: validate the staged relations, and publish each document's together."""

from sqlalchemy import Engine

from causal_etl.chunks import chunks
from causal_etl.enrich import deriver, refresh
from causal_etl.pipeline.validation import data_docs
from causal_etl.pipeline.validation.relations import check_relations
from causal_etl.warehouse import quarantine, queue
from causal_etl.warehouse.database import open_session
from causal_etl.warehouse.extractions import load_extractions
from causal_etl.warehouse.queue import Staged
from causal_etl.warehouse.runs import Run
from causal_models.relations import Relation

COMMIT_CHARACTERS = 2_000_000
DOCUMENT_OVERHEAD = 400  # what a document costs beyond its text, in characters


def load(engine: Engine, run: Run, batches: list[int] | None = None) -> None:
    """Load whatever is ready, even if other batches failed. The rest stays pending, and the audit reports it."""
    refresh.group_pending(engine)
    with open_session(engine) as session:
        if (model := queue.pinned(session, run)) is None:
            return
        ready = (
            document
            for batch in batches or queue.batches(session, run)
            for document in queue.waiting(session, run, batch)
            if document.extracted
        )
        for chunk in chunks(ready, lambda document: document.characters + DOCUMENT_OVERHEAD, COMMIT_CHARACTERS):
            staged = [each for each in queue.fetch(session, model.version, chunk) if each.relations is not None]
            _publish(engine, run, model.version, staged)


def _publish(engine: Engine, run: Run, version: str, documents: list[Staged]) -> None:
    found = [(document, relation) for document in documents for relation in document.relations or ()]
    failures = {}
    if found:
        outcome = check_relations([(document.text, relation) for document, relation in found])
        data_docs.report(engine, run, outcome)
        failures = outcome.failures

    good: dict[int, list[Relation]] = {document.document_id: [] for document in documents}
    for index, (document, relation) in enumerate(found):
        if index not in failures:
            good[document.document_id].append(relation)

    with engine.begin() as connection:
        prepared = deriver.prepare(connection, good)  # before the lock is taken
        if loaded := load_extractions(connection, run, version, good):
            refresh.extractions_loaded(connection, loaded.values(), prepared)
        for index, rule in failures.items():
            document, relation = found[index]
            if document.document_id in loaded:
                why = {
                    "reason": rule.reason,
                    "detail": rule.detail,
                    "excerpt": f"{relation.cause} -> {relation.effect}",
                }
                quarantine.hold_relation(connection, run, document.document_id, version, **why)
