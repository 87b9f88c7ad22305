"""Providers' notices that an item is cancelled. The views leave out its earlier texts, and nothing is deleted."""

from collections.abc import Iterable

from sqlalchemy import Connection, text

from causal_etl.warehouse.identity.keys import global_key
from causal_etl.warehouse.quarantine import Held

_RECORD = text("""
    INSERT INTO causal.cancellations (record_key, cancelled_at, first_seen_at, file_id)
    VALUES (:key, coalesce(:at, :seen_at), :seen_at, :file_id) ON CONFLICT DO NOTHING
""")
_CANCELLED = text("SELECT document_id FROM causal.documents WHERE record_key = ANY (:keys)")


def record(connection: Connection, records: Iterable[Held]) -> set[int]:
    """Keep the notices among these records, and return the documents that they name. Hold the write lock."""
    notices = [
        {"key": global_key(notice.global_id), "at": notice.at, "seen_at": reading.seen_at, "file_id": reading.file_id}
        for reading, _, rejected in records
        if (notice := rejected.cancellation)
    ]
    if not notices:
        return set()
    connection.execute(_RECORD, notices)
    return set(connection.scalars(_CANCELLED, {"keys": [notice["key"] for notice in notices]}))
