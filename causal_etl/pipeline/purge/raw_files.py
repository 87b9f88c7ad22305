"""Reads the raw files again, because the warehouse remembers only the first file that gave each text."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, Row, text

from causal_etl import readers, settings
from causal_etl.chunks import chunks
from causal_etl.pipeline.purge.blocklist import Record
from causal_etl.raw_store import RawFileMissing, open_raw_store
from causal_etl.warehouse.files import Reading

RECORDS_AT_ONCE = 200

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
                yield from chunks(records, lambda record: 1, RECORDS_AT_ONCE)
        except RawFileMissing:
            self.missing.add(file.raw_hash)


def reading_of(file: Row[Any]) -> Reading:
    return Reading(file.file_id, file.seen_at, file.run_id, file.source, file.origin, file.raw_hash)
