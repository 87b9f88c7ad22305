"""Setting records aside, with their reason and origin, and letting them go again."""

from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, text

from causal_etl.documents import Rejected
from causal_etl.warehouse.bulk import copy_rows
from causal_etl.warehouse.database import lock_writes
from causal_etl.warehouse.files import RawFile, Reading
from causal_etl.warehouse.runs import Run

EXCERPT_CHARACTERS = 500

_HOLD_DOCUMENT = text("""
    INSERT INTO causal.quarantine (
        run_id, stage, reason, detail, excerpt, model_version, document_id, source, origin, position, url, publisher,
        file_id
    )
    SELECT :run_id, :stage, :reason, :detail, coalesce(:excerpt, left(text, :excerpt_characters)), :model_version,
           document_id, d.source, origin, position, url, publisher, file_id
    FROM causal.documents d JOIN causal.files USING (file_id)
    WHERE document_id = :document_id
      AND NOT EXISTS (SELECT FROM causal.quarantine q WHERE q.document_id = :document_id AND q.stage = 'model')
""")
# An earlier reading's row goes if a later one has had the same bytes or the same record. Otherwise it is out of date.
_SETTLE = text("""
    WITH readings AS (
        SELECT file_id, raw_hash, rolling, taken_at IS NOT NULL AS taken,
               rank() OVER (ORDER BY seen_at, file_id) AS turn
        FROM causal.files WHERE source = :source AND origin = :origin
    ), compared AS (
        SELECT *, turn < max(turn) FILTER (WHERE taken) OVER () AS outdated,
               turn < max(turn) FILTER (WHERE taken) OVER (PARTITION BY raw_hash) AS same_bytes
        FROM readings
    ), verdicts AS (
        SELECT quarantine_id, outdated AND NOT rolling AS superseded,
               same_bytes OR turn < max(turn) FILTER (WHERE taken) OVER (PARTITION BY reason, excerpt) AS read_again
        FROM compared JOIN causal.quarantine USING (file_id) WHERE document_id IS NULL
    ), released AS (
        DELETE FROM causal.quarantine q USING verdicts v WHERE q.quarantine_id = v.quarantine_id AND read_again
    )
    UPDATE causal.quarantine q SET superseded_at = now() FROM verdicts v
    WHERE q.quarantine_id = v.quarantine_id AND superseded AND read_again IS NOT TRUE AND superseded_at IS NULL
""")
_OUTSTANDING = text("""
    SELECT *, count(*) OVER () AS total FROM causal.outstanding_quarantine
    WHERE source = coalesce(:source, source) AND reason = coalesce(:reason, reason)
        AND day = coalesce(:day, day) AND run_id = coalesce(:run_id, run_id)
        AND (:words IS NULL OR strpos(lower(concat_ws(' ', origin, detail, excerpt)), lower(:words)) > 0)
    ORDER BY quarantine_id DESC LIMIT :limit OFFSET :skip
""")
_SUMMARY = text("""
    SELECT source, stage, reason, count(*) AS records, date_trunc('second', max(quarantined_at)) AS latest
    FROM causal.quarantine
    WHERE superseded_at IS NULL
    GROUP BY 1, 2, 3 ORDER BY records DESC, 1, 2, 3
""")
_FILES_TO_REPLAY = text("""
    SELECT source, origin, fingerprint, name, options, raw_hash, rolling, day, seen_at FROM causal.files
    WHERE file_id IN (
        SELECT file_id FROM causal.quarantine
        WHERE superseded_at IS NULL AND source = coalesce(:source, source) AND reason = coalesce(:reason, reason)
          AND document_id IS NULL
    ) ORDER BY seen_at
""")
_RELEASE_DOCUMENTS = text("""
    WITH released AS (
        DELETE FROM causal.quarantine WHERE (document_id, model_version) IN (
            SELECT document_id, model_version FROM causal.quarantine
            WHERE source = coalesce(:source, source) AND reason = coalesce(:reason, reason)
        ) RETURNING document_id, model_version
    )
    SELECT DISTINCT document_id, extraction_id
    FROM released LEFT JOIN causal.extractions USING (document_id, model_version)
""")


class Held(NamedTuple):
    """A record that will not become a document."""

    reading: Reading
    stage: str
    rejected: Rejected


class Selection(NamedTuple):
    """Some outstanding rows. None matches everything."""

    source: str | None = None
    reason: str | None = None


def hold_records(connection: Connection, records: Sequence[Held]) -> None:
    rows = [
        {
            "run_id": reading.run_id,
            "file_id": reading.file_id,
            "source": reading.source,
            "origin": reading.origin,
            "stage": stage,
            "reason": rejected.reason,
            "detail": _storable(rejected.detail),
            "position": _storable(rejected.position),
            "excerpt": _storable(rejected.excerpt[:EXCERPT_CHARACTERS]),
            "url": rejected.url and _storable(rejected.url),
            "publisher": rejected.publisher and _storable(rejected.publisher),
        }
        for reading, stage, rejected in records
    ]
    copy_rows(connection, "causal.quarantine", rows)


def hold_document(
    connection: Connection, run: Run, document_id: int, model_version: str, *, reason: str, detail: str
) -> None:
    """Take a document that the model fails on out of the work queue."""
    _hold(connection, run, document_id, model_version, stage="model", reason=reason, detail=detail, excerpt=None)


def hold_relation(
    connection: Connection, run: Run, document_id: int, model_version: str, *, reason: str, detail: str, excerpt: str
) -> None:
    excerpt = _storable(excerpt[:EXCERPT_CHARACTERS])
    _hold(connection, run, document_id, model_version, stage="relations", reason=reason, detail=detail, excerpt=excerpt)


def settle(connection: Connection, reading: Reading) -> None:
    """Once a file is taken, tidy what its other readings left here."""
    connection.execute(_SETTLE, reading._asdict())


def outstanding(
    connection: Connection,
    selection: Selection,
    *,
    day: date | None = None,
    run_id: int | None = None,
    words: str | None = None,
    skip: int = 0,
    limit: int | None = None,
) -> Sequence[Row[Any]]:
    """The latest first. Each row's `total` counts all that match."""
    narrowed = {"day": day, "run_id": run_id, "words": words, "skip": skip, "limit": limit}
    return connection.execute(_OUTSTANDING, selection._asdict() | narrowed).all()


def count_outstanding(connection: Connection) -> Sequence[Row[Any]]:
    return connection.execute(_SUMMARY).all()


def files_to_replay(connection: Connection, selection: Selection) -> list[RawFile]:
    return [RawFile(**row) for row in connection.execute(_FILES_TO_REPLAY, selection._asdict()).mappings()]


def release_documents(connection: Connection, selection: Selection) -> Sequence[Row[Any]]:
    """Put documents back in the work queue. A row has an `extraction_id` if that extraction lacks a relation."""
    lock_writes(connection)
    return connection.execute(_RELEASE_DOCUMENTS, selection._asdict()).all()


def _hold(connection: Connection, run: Run, document_id: int, model_version: str, *, detail: str, **why: Any) -> None:
    lock_writes(connection)
    subject = {"run_id": run.run_id, "document_id": document_id, "model_version": model_version}
    connection.execute(
        _HOLD_DOCUMENT, subject | why | {"detail": _storable(detail), "excerpt_characters": EXCERPT_CHARACTERS}
    )


def _storable(value: str) -> str:
    """A bad record may hold what PostgreSQL cannot: NULs and lone surrogates."""
    return value.replace("\0", "\ufffd").encode(errors="replace").decode()
