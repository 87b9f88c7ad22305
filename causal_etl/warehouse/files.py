"""Which files have been taken, and what became of their records."""

import json
from dataclasses import asdict, dataclass
from datetime import date, datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, text

from causal_etl.warehouse.runs import Run

# A replay shares the seen_at of the reading that it repeats, so the options of either will do.
_LAST_TAKEN = text("""
    SELECT fingerprint FROM (
        SELECT fingerprint, options FROM causal.files
        WHERE source = :source AND origin = :origin AND taken_at IS NOT NULL
        ORDER BY seen_at DESC FETCH FIRST ROW WITH TIES
    ) latest WHERE options = CAST(:options AS jsonb)
""")
_RESUME = text("""
    WITH interrupted AS (
        SELECT file_id, seen_at FROM causal.files
        WHERE (run_id, source, origin, fingerprint, raw_hash) = (:run_id, :source, :origin, :fingerprint, :raw_hash)
          AND options = CAST(:options AS jsonb) AND taken_at IS NULL
    ), released AS (
        DELETE FROM causal.quarantine WHERE file_id IN (SELECT file_id FROM interrupted) AND document_id IS NULL
    )
    SELECT * FROM interrupted
""")
_BEGIN = text("""
    INSERT INTO causal.files (run_id, source, origin, fingerprint, name, options, raw_hash, rolling, day, seen_at)
    VALUES (
        :run_id, :source, :origin, :fingerprint, :name, :options, :raw_hash, :rolling, :day, coalesce(:seen_at, now())
    )
    RETURNING file_id, seen_at
""")
_READ_BEFORE = text("""
    SELECT EXISTS (SELECT FROM causal.files WHERE source = :source AND origin = :origin AND file_id <> :file_id)
""")
_EVERY_VERSION = text("""
    SELECT source, origin, fingerprint, name, options, raw_hash, rolling, day, seen_at FROM (
        SELECT DISTINCT ON (source, origin, raw_hash) * FROM causal.files
        WHERE source = coalesce(:source, source) AND taken_at IS NOT NULL AND read > 0
        ORDER BY source, origin, raw_hash, seen_at DESC, file_id DESC
    ) versions ORDER BY seen_at, file_id
""")
# New documents are counted here, and not as they load, so that an interrupted attempt's still count as new.
_MARK_TAKEN = text("""
    WITH loaded AS (
        SELECT count(*) AS new, count(*) FILTER (WHERE published_at IS NULL) AS undated
        FROM causal.documents WHERE file_id = :file_id
    ), file AS (
        UPDATE causal.files SET taken_at = now(), read = :read, new = loaded.new, quarantined = :quarantined,
                                unchanged = :read - loaded.new - :quarantined
        FROM loaded WHERE file_id = :file_id RETURNING files.*, undated
    )
    UPDATE causal.runs r SET read = r.read + f.read, new = r.new + f.new, unchanged = r.unchanged + f.unchanged,
                             quarantined = r.quarantined + f.quarantined, undated = r.undated + f.undated
    FROM file f WHERE r.run_id = f.run_id
""")
# There is nothing wrong with a record that says an item is withdrawn.
_MOSTLY_BAD = text("""
    SELECT name, CAST(sum(bad) AS bigint), sum(f.read)
    FROM causal.files f JOIN causal.runs r USING (run_id), LATERAL (
        SELECT f.quarantined - count(*) AS bad FROM causal.quarantine WHERE file_id = f.file_id AND reason = 'withdrawn'
    ) held
    WHERE run_id = :run_id AND source = :source AND taken_at >= started_at
    GROUP BY ROLLUP (name)
    HAVING 2 * sum(bad) > sum(f.read) AND (name IS NULL OR sum(f.read) >= :records_to_judge)
    ORDER BY name NULLS LAST LIMIT 1
""")
RECORDS_TO_JUDGE_A_FILE = 10  # one scan among a folder of good PDFs is not a bad batch


@dataclass(frozen=True, slots=True, kw_only=True)
class RawFile:
    """Bytes in the raw store, with all that is needed to read them again."""

    source: str
    origin: str
    fingerprint: str
    name: str
    options: dict[str, Any]
    raw_hash: str
    rolling: bool
    day: date | None = None  # that it was fetched for
    seen_at: datetime | None = None  # None for bytes that have only just arrived


class Reading(NamedTuple):
    """A row of `files`."""

    file_id: int
    seen_at: datetime
    run_id: int
    source: str
    origin: str
    raw_hash: str
    follows_another: bool = False  # the file has been read before


class BadBatch(NamedTuple):
    file: str | None  # None for the source's files as a whole
    quarantined: int
    read: int


def last_taken(connection: Connection, source: str, options: dict[str, Any], origin: str) -> str | None:
    """The fingerprint that a file was last taken with; None if it never was, or was read with other options."""
    return connection.scalar(_LAST_TAKEN, {"source": source, "origin": origin, "options": json.dumps(options)})


def begin_reading(connection: Connection, run: Run, file: RawFile) -> Reading:
    values = asdict(file) | {"run_id": run.run_id, "options": json.dumps(file.options)}
    file_id, seen_at = connection.execute(_RESUME, values).first() or connection.execute(_BEGIN, values).one()
    follows_another = connection.execute(_READ_BEFORE, values | {"file_id": file_id}).scalar_one()
    return Reading(file_id, seen_at, run.run_id, file.source, file.origin, file.raw_hash, follows_another)


def mark_taken(connection: Connection, reading: Reading, *, read: int, quarantined: int) -> None:
    connection.execute(_MARK_TAKEN, {"file_id": reading.file_id, "read": read, "quarantined": quarantined})


def every_version(connection: Connection, source: str | None) -> list[RawFile]:
    """The distinct bytes that each file was taken with, oldest first."""
    return [RawFile(**row) for row in connection.execute(_EVERY_VERSION, {"source": source}).mappings()]


def mostly_bad(connection: Connection, run: Run, source: str) -> BadBatch | None:
    values = {"run_id": run.run_id, "source": source, "records_to_judge": RECORDS_TO_JUDGE_A_FILE}
    row = connection.execute(_MOSTLY_BAD, values).first()
    return BadBatch(*row) if row else None
