"""What is particular to purging a source: its files go whole, and what other sources also gave is theirs."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import Connection, Row, text

from causal_etl.documents import Document
from causal_etl.pipeline.purge.raw_files import RawFiles, reading_of
from causal_etl.readers.envelope import write_envelope
from causal_etl.warehouse.identity.keys import identify
from causal_models.checksums import sha256

_HAND_OVER = text("""
    WITH moved AS (
        UPDATE causal.quarantine SET source = :source, origin = :origin, file_id = :file_id, position = :position
        WHERE document_id = ANY (:ids)
    )
    UPDATE causal.documents SET source = :source, file_id = :file_id, position = :position
    WHERE document_id = ANY (:ids)
""")
_RAW_FILES = text("""
    SELECT raw_hash, bool_or(source <> :source) AS shared FROM causal.files
    GROUP BY raw_hash HAVING bool_or(source = :source)
""")
_EMPTY = text("""
    UPDATE causal.files SET raw_hash = :empty, purged_at = now() WHERE source = :source AND raw_hash = :raw_hash
""")


def documents_nobody_else_gave(
    session: Connection, files: RawFiles, source: str, found: Sequence[Row[Any]], *, dry_run: bool
) -> set[int]:
    """Each of the source's other documents is handed to another source that gave the same text."""
    doomed = defaultdict(list)  # one text on two days is two documents
    for row in found:
        doomed[row.record_key, row.text_hash].append(row.document_id)
    for file in files.uncleared([]):
        if file.source == source or not doomed:
            continue
        reading = reading_of(file)
        for record in (record for part in files.parts(file) for record in part if isinstance(record, Document)):
            incoming = identify(record, reading)
            if (ids := doomed.pop((incoming.key, incoming.text_hash), None)) and not dry_run:
                session.execute(_HAND_OVER, reading._asdict() | {"ids": ids, "position": record.position})
    return set().union(*doomed.values())


def empty_files(session: Connection, files: RawFiles, source: str, *, dry_run: bool) -> int:
    """Returns how many raw files the source had. The bytes stay only where another source gave them too."""
    with TemporaryDirectory() as folder:
        nothing = Path(folder, "nothing")
        write_envelope(nothing, [])
        empty = sha256(nothing) if dry_run else files.store.put(nothing)
    owned = [file for file in session.execute(_RAW_FILES, {"source": source}) if file.raw_hash != empty]
    for file in files.track(owned):
        if not files.store.has(file.raw_hash):
            files.missing.add(file.raw_hash)
        elif not dry_run:
            if not file.shared:
                files.store.delete(file.raw_hash)
            session.execute(_EMPTY, {"source": source, "raw_hash": file.raw_hash, "empty": empty})
    return sum(file.raw_hash not in files.missing for file in owned)
