"""Stored texts, in the form in which they are compared."""

from collections.abc import Collection

from sqlalchemy import Connection, text

from causal_etl.warehouse.identity.likeness import COMPARED_CHARACTERS, Version

_VERSIONS = text("""
    SELECT document_id, left(text, :characters) AS text,
        title, published_at, published_precision, updated_at, cik, period
    FROM causal.documents WHERE document_id = ANY (:ids)
""")


def stored_versions(connection: Connection, document_ids: Collection[int]) -> dict[int, Version]:
    if not document_ids:
        return {}
    rows = connection.execute(_VERSIONS, {"ids": list(document_ids), "characters": COMPARED_CHARACTERS})
    return {fields.pop("document_id"): Version(**fields) for fields in (row._asdict() for row in rows)}
