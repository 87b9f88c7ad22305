"""The two model stages. Each stages its results as it goes, so a retry carries on where the last try stopped."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection, Engine

import causal_models
from causal_etl.chunks import chunks
from causal_etl.errors import NonRetryableError, summary_of
from causal_etl.models.registry.store import fetch
from causal_etl.pipeline.turns import Turn, TurnOver
from causal_etl.warehouse import claims, quarantine, queue
from causal_etl.warehouse.database import lock_writes, open_session
from causal_etl.warehouse.models import RegisteredModel
from causal_etl.warehouse.queue import Staged, Waiting
from causal_etl.warehouse.runs import Run
from causal_models.inference.model import Model

CHUNK_CHARACTERS = 250_000
PLAIN_SENTENCE = "Revenue fell 5% because demand weakened."

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Stage:
    name: str
    is_done: Callable[[Waiting], bool]
    infer: Callable[[Model, list[Staged]], Sequence[Any]]
    save: Callable[[Connection, str, Mapping[int, Any]], None]


def _classify(model: Model, documents: list[Staged]) -> Sequence[Any]:
    return model.classify([document.text for document in documents])


def _tag(model: Model, documents: list[Staged]) -> Sequence[Any]:
    candidates = [document.candidates for document in documents if document.candidates is not None]
    if len(candidates) < len(documents):
        raise NonRetryableError(
            "The classifier's results for this batch are missing from staging. Clear the plan task."
        )
    return model.tag([document.text for document in documents], candidates)


CLASSIFY = Stage("classify", lambda document: document.classified, _classify, queue.stage_candidates)
EXTRACT = Stage("extract", lambda document: document.extracted, _tag, queue.stage_relations)


def run_stage(engine: Engine, run: Run, batch: int, stage: Stage) -> None:
    with open_session(engine) as session:
        pinned = queue.pinned(session, run)
        if pinned is None or batch not in queue.batches(session, run):
            raise NonRetryableError(f"Batch {batch} is missing from staging. Clear the plan task.")
        worker = _Worker(session, run, pinned, stage)
        to_do = [document for document in queue.waiting(session, run, batch) if not stage.is_done(document)]
        turn = Turn()
        for done, chunk in enumerate(chunks(to_do, lambda document: document.characters, CHUNK_CHARACTERS)):
            if done and run.mode == "range" and turn.is_over():  # only a range has batches that take hours
                raise TurnOver
            worker.process(queue.fetch(session, pinned.version, chunk))


@lru_cache(maxsize=1)
def load_model(pinned: RegisteredModel) -> Model:
    model = causal_models.load(fetch(pinned.location))
    if model.checksum != pinned.checksum:
        raise NonRetryableError(
            f"The run is pinned to {pinned.version}, but {pinned.location} holds {model.version} here."
        )
    return model


@dataclass(frozen=True, slots=True)
class _Worker:
    """Runs one stage over documents, so that one which the model cannot survive is quarantined alone."""

    session: Connection
    run: Run
    pinned: RegisteredModel
    stage: Stage

    def process(self, documents: list[Staged]) -> None:
        crashes = claims.crashes(self.session, self._work(documents))
        innocent = []
        for document, work in zip(documents, self._work(documents), strict=True):
            if crashes.get(work, 0) >= claims.FATAL_CRASHES:
                self._blame(document, "model_crashed", f"It killed the worker {claims.FATAL_CRASHES} times.")
                claims.release(self.session, [work])
            elif work in crashes:
                self._attempt([document])
            else:
                innocent.append(document)
        if innocent:
            self._attempt(innocent)

    def _attempt(self, documents: list[Staged]) -> None:
        model = load_model(self.pinned)
        with claims.claimed(self.session, self._work(documents)):
            try:
                results, failure = self.stage.infer(model, documents), None
            except NonRetryableError:
                raise
            except Exception as error:
                log.exception("The model failed on a group of %d documents", len(documents))
                results, failure = [], summary_of(error)
        if failure is None:
            self._save({each.document_id: result for each, result in zip(documents, results, strict=True)})
        elif len(documents) == 1:
            self._blame(documents[0], "model_failed", failure)
        else:
            middle = len(documents) // 2
            self._attempt(documents[:middle])
            self._attempt(documents[middle:])

    def _save(self, results: Mapping[int, Any]) -> None:
        with self.session.engine.begin() as connection:
            lock_writes(connection)
            self.stage.save(connection, self.pinned.version, results)

    def _blame(self, document: Staged, reason: str, detail: str) -> None:
        load_model(self.pinned).extract([PLAIN_SENTENCE])  # if this fails too, the fault is the worker's
        with self.session.engine.begin() as connection:
            quarantine.hold_document(
                connection, self.run, document.document_id, self.pinned.version, reason=reason, detail=detail
            )

    def _work(self, documents: list[Staged]) -> list[str]:
        return [f"{self.stage.name} {document.document_id} {self.pinned.version}" for document in documents]
