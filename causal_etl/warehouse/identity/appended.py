"""Telling a correction that was added to a file from a record that merely repeats another's id."""

from sqlalchemy import Connection, text

from causal_etl.warehouse.identity.keys import Incoming

_REFUSED_BEFORE = text("""
    SELECT EXISTS (
        SELECT FROM causal.quarantine JOIN causal.files f USING (file_id)
        WHERE (f.source, f.origin) = (:source, :origin) AND reason = 'duplicate_id' AND starts_with(:text, excerpt)
    )
""")
_STORED_BEFORE = text("""
    SELECT EXISTS (
        SELECT FROM causal.documents WHERE (record_key, text_hash) = (:key, :text_hash) AND file_id <> :file_id
    )
""")


def has_known_order(connection: Connection, incoming: Incoming, rival_hash: str) -> bool:
    """Whether an earlier reading of its file shows which of two texts with one id and the same dates came first."""
    reading = incoming.reading
    if not reading.follows_another:
        return False

    def was_stored(text_hash: str) -> bool:
        values = {"key": incoming.key, "text_hash": text_hash, "file_id": reading.file_id}
        return bool(connection.scalar(_STORED_BEFORE, values))

    return was_stored(incoming.text_hash) or (
        was_stored(rival_hash)
        and not connection.scalar(_REFUSED_BEFORE, reading._asdict() | {"text": incoming.document.text})
    )
