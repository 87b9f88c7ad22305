"""Loading documents: what identifies one, and what makes a new revision of it."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from sqlalchemy import Connection, text

from causal_etl.documents import Document, Filing
from causal_etl.warehouse.bulk import copy_rows
from causal_etl.warehouse.database import lock_writes
from causal_etl.warehouse.files import Reading

_CREATE_INCOMING = text("""
    CREATE TEMP TABLE incoming ON COMMIT DROP AS
    SELECT *, 0 AS arrival, '' AS origin, false AS repeated FROM causal.documents WITH NO DATA
""")
_INSERT_NEW = text("""
    INSERT INTO causal.documents (
        identity, text_hash, external_id, global_id, source, file_id, position, run_id, text, title, url, publisher,
        published_at, published_precision, updated_at, first_updated_at, first_seen_at, tickers, form, company, cik,
        sic, period, sections
    )
    SELECT
        identity, text_hash, external_id, global_id, source, file_id, position, run_id, text, title, url, publisher,
        published_at, published_precision, updated_at, first_updated_at, first_seen_at, tickers, form, company, cik,
        sic, period, sections
    FROM incoming ORDER BY arrival
    ON CONFLICT (identity, text_hash) DO NOTHING RETURNING document_id
""")
_NOTE_OTHER_FILES = text("""
    UPDATE causal.documents d
    SET tickers_elsewhere = ARRAY(SELECT DISTINCT unnest(d.tickers_elsewhere || other.tickers) ORDER BY 1)
    FROM (
        SELECT d.document_id, array_remove(array_agg(ticker), NULL) AS tickers
        FROM incoming i JOIN causal.documents d USING (identity, text_hash)
        JOIN causal.files f ON f.file_id = d.file_id AND f.origin <> i.origin
        LEFT JOIN unnest(i.tickers) AS ticker ON true GROUP BY d.document_id
    ) other
    WHERE d.document_id = other.document_id AND (d.tickers_elsewhere @> other.tickers) IS NOT TRUE
""")
# The same file gives the same text with other details: someone has corrected the file, or how it is read.
# What only other files gave stays.
_CORRECT = text("""
    UPDATE causal.documents d
    SET (url, publisher, published_at, published_precision, tickers)
      = (i.url, i.publisher, i.published_at, i.published_precision, i.tickers)
    FROM (
        SELECT d.document_id, i.url, i.publisher,
               coalesce(i.published_at, shared.published_at) AS published_at,
               coalesce(i.published_precision, shared.published_precision) AS published_precision,
               i.tickers || ARRAY(SELECT unnest(d.tickers_elsewhere) EXCEPT SELECT unnest(i.tickers) ORDER BY 1)
                   AS tickers
        FROM incoming i JOIN causal.documents d USING (identity, text_hash)
        JOIN causal.files f ON f.file_id = d.file_id AND f.file_id <> i.file_id AND f.origin = i.origin
        LEFT JOIN LATERAL (SELECT d.published_at, d.published_precision) shared ON d.tickers_elsewhere IS NOT NULL
        WHERE NOT i.repeated AND NOT f.rolling
    ) i
    WHERE d.document_id = i.document_id
      AND (d.url, d.publisher, d.published_at, d.published_precision, d.tickers)
          IS DISTINCT FROM (i.url, i.publisher, i.published_at, i.published_precision, i.tickers)
    RETURNING d.document_id
""")
# Any copy of the text may add to what is known. Vendors repeat an article once for each of its tickers.
_ENRICH = text("""
    UPDATE causal.documents d SET
        updated_at = greatest(d.updated_at, i.updated_at),
        first_updated_at = CASE WHEN i.first_updated_at < d.first_updated_at THEN i.first_updated_at
                                ELSE d.first_updated_at END,
        published_at = coalesce(d.published_at, i.published_at),
        published_precision = coalesce(d.published_precision, i.published_precision),
        tickers = d.tickers || ARRAY(SELECT unnest(i.tickers) EXCEPT SELECT unnest(d.tickers) ORDER BY 1)
    FROM (
        SELECT identity, text_hash, max(updated_at) AS updated_at, min(updated_at) AS first_updated_at,
               min(published_at) AS published_at,
               (array_agg(published_precision ORDER BY published_at))[1] AS published_precision,
               array_remove(array_agg(ticker), NULL) AS tickers
        FROM incoming LEFT JOIN unnest(tickers) AS ticker ON true GROUP BY identity, text_hash
    ) i
    WHERE (d.identity, d.text_hash) = (i.identity, i.text_hash)
      AND (i.updated_at > coalesce(d.updated_at, '-infinity') OR i.first_updated_at < d.first_updated_at
           OR NOT d.tickers @> i.tickers OR d.published_at IS NULL AND i.published_at IS NOT NULL)
    RETURNING d.document_id
""")
# Only the file that gave the later text can take it back, or two sources that disagree would swap for ever.
_RESTORE = text("""
    UPDATE causal.documents d SET restored_at = i.first_seen_at
    FROM incoming i, causal.documents later JOIN causal.files f USING (file_id)
    WHERE (d.identity, d.text_hash) = (i.identity, i.text_hash)
      AND later.identity = d.identity AND later.revision > d.revision AND f.origin = i.origin
      AND later.updated_at IS NOT DISTINCT FROM d.updated_at
      AND coalesce(later.restored_at, later.first_seen_at) < i.first_seen_at
    RETURNING d.document_id
""")
# Beside revisions that state an update time, one that states none is the original, and dates from its publication.
# A headline or teaser from another file comes before the whole article, whenever it arrives.
_RENUMBER = text("""
    UPDATE causal.documents d SET revision = ordered.revision
    FROM (
        SELECT document_id, row_number() OVER (
            PARTITION BY identity
            ORDER BY NOT is_teaser, coalesce(updated_at, original_at, seen_at), seen_at, document_id
        ) AS revision
        FROM (
            SELECT document_id, identity, updated_at, coalesce(restored_at, first_seen_at) AS seen_at,
                   CASE WHEN count(updated_at) OVER (PARTITION BY identity) > 0 THEN published_at END AS original_at,
                   EXISTS (
                       SELECT FROM causal.documents whole
                       JOIN causal.files its USING (file_id) JOIN causal.files own ON own.file_id = d.file_id
                       WHERE whole.identity = d.identity AND whole.document_id <> d.document_id
                         AND its.origin <> own.origin AND octet_length(whole.text) > 2 * octet_length(d.text)
                         AND (starts_with(whole.text, rtrim(d.text, '….'))
                              OR whole.title = d.title AND coalesce(d.updated_at <= d.published_at, true))
                   ) AS is_teaser
            FROM causal.documents d WHERE identity = ANY (ARRAY(SELECT identity FROM incoming))
        ) revisions
    ) ordered
    WHERE d.document_id = ordered.document_id AND d.revision <> ordered.revision
    RETURNING d.document_id
""")


class Incoming(NamedTuple):
    document: Document
    reading: Reading
    identity: str
    text_hash: str
    repeated: bool = False  # its file has already given this text


def identify(document: Document, reading: Reading) -> Incoming:
    text_hash = _sha256(document.text)
    if document.global_id:
        parts = [document.global_id]
    elif document.numbered:  # a row number changes hands when rows are added
        parts = [reading.origin, text_hash]
    else:
        parts = [reading.origin, document.id]
    return Incoming(document, reading, _sha256(json.dumps(parts))[:32], text_hash)


def load_documents(connection: Connection, batch: Sequence[Incoming]) -> list[int]:
    """Add the texts that are new, and return the revisions that changed. Loading a batch again changes nothing."""
    if not batch:
        return []
    lock_writes(connection)
    connection.execute(_CREATE_INCOMING)
    copy_rows(connection, "incoming", [_row(incoming) | {"arrival": n} for n, incoming in enumerate(batch)])
    connection.execute(text("ANALYZE incoming (identity)"))
    changed: set[int] = set(connection.scalars(_INSERT_NEW))
    connection.execute(_NOTE_OTHER_FILES)
    for step in (_CORRECT, _ENRICH, _RESTORE, _RENUMBER):
        changed.update(connection.scalars(step))
    connection.execute(text("DROP TABLE incoming"))
    return sorted(changed)


def _row(incoming: Incoming) -> dict[str, Any]:
    document, reading = incoming.document, incoming.reading
    return {
        "identity": incoming.identity,
        "text_hash": incoming.text_hash,
        "repeated": incoming.repeated,
        "source": reading.source,
        "origin": reading.origin,
        "file_id": reading.file_id,
        "run_id": reading.run_id,
        "first_seen_at": reading.seen_at,
        "external_id": document.id,
        "global_id": document.global_id,
        "position": document.position,
        "text": document.text,
        "title": document.title,
        "url": document.url,
        "publisher": document.publisher,
        "published_at": document.published_at,
        "published_precision": document.published_precision,
        "updated_at": document.updated_at,
        "first_updated_at": document.updated_at,
        "tickers": document.tickers,
        "sections": json.dumps([asdict(section) for section in document.sections]),
        **asdict(document.filing or Filing()),
    }


def _sha256(value: str) -> str:
    return hashlib.sha256(value.encode(errors="surrogatepass")).hexdigest()
