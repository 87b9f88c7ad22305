"""Noticing that the stored statements were worked out by other rules or lists than today's."""

import hashlib
from functools import cache
from pathlib import Path

from sqlalchemy import Connection, text

from causal_etl import settings
from causal_etl.warehouse.database import lock_writes

_APPLIED = text("TABLE causal.applied_rules")
_MARK = text("""
    WITH forgotten AS (DELETE FROM causal.applied_rules), noted AS (INSERT INTO causal.applied_rules VALUES (:checksum))
    INSERT INTO causal.outdated_documents SELECT document_id, false FROM causal.extractions ON CONFLICT DO NOTHING
""")


def mark_outdated(connection: Connection) -> int:
    """If anything changed, mark every extracted document. Returns how many documents now wait their turn."""
    if connection.scalar(_APPLIED) != _checksum(connection):
        lock_writes(connection)
        connection.execute(_MARK, {"checksum": _checksum(connection)})
    return int(connection.scalar(text("SELECT count(*) FROM causal.outdated_documents")))


def _checksum(connection: Connection) -> str:
    companies = connection.scalar(text("SELECT extract(epoch FROM max(loaded_at)) FROM causal.companies"))
    topics = settings.topics_file()
    own_topics = topics.read_bytes() if topics.is_file() else b""
    return hashlib.sha256(_shipped() + str(companies).encode() + own_topics).hexdigest()


@cache
def _shipped() -> bytes:
    """Of this package's code and word lists, so that no release can forget to say that they changed."""
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parent.rglob("*")):
        if path.suffix in (".py", ".toml", ".txt", ".csv"):
            digest.update(path.read_bytes())
    return digest.digest()
