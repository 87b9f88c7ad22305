"""From bytes to rows: read, validate, load, and only then mark the file taken."""

import logging
from array import array
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from causal_etl import readers
from causal_etl.chunks import chunks
from causal_etl.documents import Document, Record, Rejected, Unread
from causal_etl.enrich import refresh
from causal_etl.enrich.carry_over import carry_over
from causal_etl.enrich.stories.search import Sketches, sketch
from causal_etl.errors import summary_of
from causal_etl.pipeline.purge.blocklist import Blocklist
from causal_etl.pipeline.seen_ids import SeenIds
from causal_etl.pipeline.validation import data_docs
from causal_etl.pipeline.validation.documents import check_documents
from causal_etl.pipeline.validation.suites import Check
from causal_etl.warehouse import cancellations, claims, files, quarantine, unread
from causal_etl.warehouse.database import lock_writes
from causal_etl.warehouse.documents import load_documents
from causal_etl.warehouse.files import RawFile, Reading
from causal_etl.warehouse.identity.appended import has_known_order
from causal_etl.warehouse.identity.edits import find_edits
from causal_etl.warehouse.identity.keys import Incoming, identify
from causal_etl.warehouse.identity.matching import stored_texts
from causal_etl.warehouse.quarantine import Held
from causal_etl.warehouse.runs import Run

COMMIT_CHARACTERS = 4_000_000
RECORD_OVERHEAD = 700  # what a record costs beyond its text, in characters


log = logging.getLogger(__name__)


def stored_options(options: readers.ReadOptions) -> dict[str, Any]:
    """Defaults are left out, so that a release that adds an option does not have every file read again."""
    return options.model_dump(mode="json", exclude_defaults=True)


@dataclass(slots=True)
class _Tally:
    """What a file has given so far."""

    read: int = 0
    quarantined: int = 0
    unread: list[Unread] = field(default_factory=list)
    document_ids: "array[int]" = field(default_factory=lambda: array("q"))


class Intake:
    """Gathers the records of many small files, or part of a large one, into each commit."""

    def __init__(self, session: Connection, run: Run) -> None:
        self._session = session
        self._run = run
        self._blocklist = Blocklist.load(session)
        self._documents: list[tuple[Incoming, bool]] = []  # each with whether it may have its id
        self._held: list[Held] = []
        self._finished: dict[str, Reading] = {}  # by origin
        self._size = 0
        self._tallies: dict[Reading, _Tally] = defaultdict(_Tally)

    def take(self, file: RawFile, path: Path) -> None:
        if file.origin in self._finished:
            self.commit()
        reading = files.begin_reading(self._session, self._run, file)
        with closing(SeenIds()) as seen:
            parts = self._read_guarded(file, path, self._tallies[reading].unread)
            for records, purged in self._blocklist.screen(reading, file.raw_hash, parts):
                self._tallies[reading].read += purged + len(records)
                for record in records:
                    self._add(record, reading, seen)
                self._commit_if_full()
        self._finished[file.origin] = reading
        self._size += RECORD_OVERHEAD
        self._commit_if_full()

    def commit(self) -> None:
        good = self._validate()
        sketches = self._sketch(good)
        for held in self._held:
            self._tallies[held.reading].quarantined += 1
        with self._session.engine.begin() as connection:
            lock_writes(connection)
            document_ids, changed = load_documents(connection, good)
            for incoming, document_id in zip(good, document_ids, strict=True):
                if incoming.reading.follows_another:
                    self._tallies[incoming.reading].document_ids.append(document_id)
            quarantine.hold_records(connection, self._held)
            changed |= cancellations.record(connection, self._held)
            for reading in self._finished.values():
                changed |= _finish(connection, reading, self._tallies.pop(reading))
            if changed:
                refresh.documents_loaded(connection, changed, sketches)
        self._documents, self._held, self._finished, self._size = [], [], {}, 0
        if changed:
            refresh.group_stories(self._session.engine, changed)

    def _sketch(self, batch: list[Incoming]) -> Sketches:
        """Of the new articles, before the write lock is taken."""
        stored = stored_texts(self._session, batch)
        new = (incoming for incoming in batch if (incoming.key, incoming.text_hash) not in stored)
        return sketch({each.text_hash: each.document.text for each in new if not _is_filing(each.document)})

    def _commit_if_full(self) -> None:
        if self._size >= COMMIT_CHARACTERS:
            self.commit()

    def _add(self, record: Record, reading: Reading, seen: SeenIds) -> None:
        self._size += _size_of(record)
        if isinstance(record, Rejected):
            self._held.append(Held(reading, "read", record))
            return
        incoming, rival = seen.add(identify(record, reading))
        self._documents.append((incoming, not rival or has_known_order(self._session, incoming, rival)))

    def _validate(self) -> list[Incoming]:
        if not self._documents:
            return []
        batch, id_is_unique = zip(*self._documents, strict=True)
        outcome = check_documents([incoming.document for incoming in batch], id_is_unique)
        data_docs.report(self._session.engine, self._run, outcome)
        for index, rule in sorted(outcome.failures.items()):
            self._held.append(Held(batch[index].reading, "validate", _rejected(batch[index].document, rule)))
        return [incoming for index, incoming in enumerate(batch) if index not in outcome.failures]

    def _read_guarded(self, file: RawFile, path: Path, left_out: list[Unread]) -> Iterator[list[Record]]:
        """The file's records in parts, giving up at a part that keeps killing the process that reads it."""
        parts = chunks(_records(file, path, left_out), _size_of, COMMIT_CHARACTERS)
        for number in count():
            work = [f"{file.raw_hash} part {number}"]
            if claims.crashes(self._session, work).get(work[0], 0) >= claims.FATAL_CRASHES:
                claims.release(self._session, work)
                detail = f"Reading it killed the worker {claims.FATAL_CRASHES} times."
                yield [Rejected(position="rest of file" if number else "file", reason="reader_crashed", detail=detail)]
                return
            with claims.claimed(self._session, work):
                part = next(parts, None)
            if part is None:
                return
            yield part


def _finish(connection: Connection, reading: Reading, tally: _Tally) -> set[int]:
    """Mark a file taken, now that all its records are in. Returns the documents that its edits changed."""
    edits = find_edits(connection, reading, tally.document_ids)
    carry_over(connection, edits.replacements)
    files.mark_taken(connection, reading, read=tally.read, quarantined=tally.quarantined)
    unread.record(connection, reading, tally.unread)
    quarantine.settle(connection, reading)
    return edits.changed


def _records(file: RawFile, path: Path, left_out: list[Unread]) -> Iterator[Record]:
    options = readers.ReadOptions(**file.options)
    try:
        yield from readers.read(path, name=file.name, options=options, on_unread=left_out.append)
    except (OSError, MemoryError, ImportError):
        raise  # a full disk, a lack of memory or a broken install is not the file's fault
    except Exception as error:
        log.exception("A reader failed on %s", file.name)
        yield Rejected(position="file", reason="reader_failed", detail=summary_of(error))


def _rejected(document: Document, rule: Check) -> Rejected:
    return Rejected(
        position=document.position,
        reason=rule.reason,
        detail=rule.detail,
        excerpt=document.text,
        url=document.url,
        publisher=document.publisher,
    )


def _is_filing(document: Document) -> bool:
    return bool(document.filing and (document.filing.form or document.filing.cik))


def _size_of(record: Record) -> int:
    return RECORD_OVERHEAD + len(record.text if isinstance(record, Document) else record.content or record.excerpt)
