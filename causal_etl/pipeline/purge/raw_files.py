"""Reads the raw files again, because the warehouse remembers only the first file that gave each text."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Row, text

from causal_etl import readers, settings
from causal_etl.chunks import chunks
from causal_etl.documents import Record, Rejected
from causal_etl.raw_store import RawFileMissing, open_raw_store
from causal_etl.readers.formats import ENVELOPE_MAGIC
from causal_etl.warehouse.files import Reading

RECORDS_AT_ONCE = 200
SEARCHED_BYTES = 64 * 2**20

Track = Callable[[Sequence[Row[Any]]], Iterable[Row[Any]]]  # a progress bar around the files

# A file is cleared unread if each of its records is a document that stays.
_UNCLEARED = text("""
    WITH staying AS (
        SELECT file_id, count(*) AS documents FROM causal.documents
        WHERE NOT EXISTS (SELECT FROM unnest(CAST(:doomed AS bigint[])) AS id WHERE id = document_id) GROUP BY file_id
    ), uncleared AS (
        SELECT DISTINCT ON (raw_hash, source, origin, options) files.*
        FROM causal.files LEFT JOIN staying USING (file_id)
        WHERE taken_at IS NULL OR read <> coalesce(documents, 0)
        ORDER BY raw_hash, source, origin, options, file_id DESC
    )
    SELECT *, raw_hash IN (
        SELECT raw_hash FROM causal.files JOIN causal.quarantine USING (file_id) WHERE reason = 'reader_crashed'
    ) AS crashes_reader
    FROM uncleared ORDER BY file_id DESC
""")


class RawFiles:
    def __init__(self, session: Connection, track: Track) -> None:
        self.missing: set[str] = set()
        self.unreadable: set[str] = set()
        self._session = session
        self.track = track
        self.store = open_raw_store(settings.raw_store())

    def uncleared(self, doomed: Collection[int]) -> Iterable[Row[Any]]:
        """Newest first, so that bytes read in several ways are rewritten as they were read last."""
        return self.track(self._session.execute(_UNCLEARED, {"doomed": list(doomed)}).all())

    def parts(self, file: Row[Any]) -> Iterator[list[Record]]:
        if file.crashes_reader:
            self.unreadable.add(file.raw_hash)
            return
        try:
            with self.store.open(file.raw_hash) as path:
                records = readers.read(path, name=file.name, options=readers.ReadOptions(**file.options))
                for number, part in enumerate(chunks(records, lambda record: 1, RECORDS_AT_ONCE)):
                    yield part if number or len(part) > 1 else [_with_bytes(part[0], path)]
        except RawFileMissing:
            self.missing.add(file.raw_hash)


def _with_bytes(only: Record, path: Path) -> Record:
    """A file that could not be read at all goes by what its bytes mention."""
    if not (isinstance(only, Rejected) and only.position == "file"):
        return only
    with path.open("rb") as stream:
        content = stream.read(SEARCHED_BYTES)
    return only if content.startswith(ENVELOPE_MAGIC) else replace(only, content=content.decode(errors="replace"))


def reading_of(file: Row[Any]) -> Reading:
    return Reading(file.file_id, file.seen_at, file.run_id, file.source, file.origin, file.raw_hash)
