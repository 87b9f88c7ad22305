"""Linking what is already loaded to a new company list."""

from collections.abc import Iterator

from sqlalchemy import Engine, text

from causal_etl.enrich import refresh
from causal_etl.warehouse.database import lock_writes

_NEXT = text("""
    SELECT DISTINCT document_id FROM causal.statements WHERE document_id > :after ORDER BY document_id LIMIT 200
""")


def documents_to_relink(engine: Engine) -> int:
    with engine.connect() as connection:
        return int(connection.scalar(text("SELECT count(DISTINCT document_id) FROM causal.statements")))


def relink(engine: Engine) -> Iterator[int]:
    """Yields the size of each batch. Each is a transaction of its own, so loads go on in between."""
    after = 0
    while True:
        with engine.begin() as connection:
            lock_writes(connection)
            if not (document_ids := connection.scalars(_NEXT, {"after": after}).all()):
                return
            refresh.rewrite(connection, document_ids)
        after = document_ids[-1]
        yield len(document_ids)
