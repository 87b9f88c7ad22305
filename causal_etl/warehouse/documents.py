"""Loading documents: the texts that are new, and what a repeated one adds or corrects."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from sqlalchemy import Connection, text

from causal_etl.documents import Filing
from causal_etl.warehouse.bulk import copy_rows
from causal_etl.warehouse.database import lock_writes
from causal_etl.warehouse.identity.keys import Incoming
from causal_etl.warehouse.identity.matching import match
from causal_etl.warehouse.identity.revisions import doubt_update_times, put_in_order

_CREATE_INCOMING = text("""
    CREATE TEMP TABLE incoming ON COMMIT DROP AS
    SELECT *, 0 AS arrival, '' AS origin, '' AS raw_hash, false AS repeated FROM causal.documents WITH NO DATA
""")
_INSERT_NEW = text("""
    INSERT INTO causal.documents (
        identity, text_hash, external_id, global_id, source, file_id, position, run_id, text, title, url, publisher,
        published_at, published_precision, updated_at, first_updated_at, first_seen_at, tickers, form, company, cik,
        sic, period, sections, record_key, zone_assumed
    )
    SELECT
        identity, text_hash, external_id, global_id, source, file_id, position, run_id, text, title, url, publisher,
        published_at, published_precision, updated_at, first_updated_at, first_seen_at, tickers, form, company, cik,
        sic, period, sections, record_key, zone_assumed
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
    SET (url, publisher, published_at, published_precision, zone_assumed, tickers, title, sections, form, company, cik,
         sic, period)
      = (i.url, i.publisher, i.published_at, i.published_precision, i.zone_assumed, i.tickers, i.title, i.sections,
         i.form, i.company, i.cik, i.sic, i.period)
    FROM (
        SELECT d.document_id, i.url, i.publisher, i.title, i.sections, i.form, i.company, i.cik, i.sic, i.period,
               coalesce(i.published_at, shared.published_at) AS published_at,
               coalesce(i.published_precision, shared.published_precision) AS published_precision,
               i.zone_assumed OR coalesce(shared.zone_assumed AND i.published_at IS NULL, false) AS zone_assumed,
               i.tickers || ARRAY(SELECT unnest(d.tickers_elsewhere) EXCEPT SELECT unnest(i.tickers) ORDER BY 1)
                   AS tickers
        FROM incoming i JOIN causal.documents d USING (identity, text_hash)
        JOIN causal.files f ON f.file_id = d.file_id AND f.file_id <> i.file_id AND f.origin = i.origin
        LEFT JOIN LATERAL (SELECT d.published_at, d.published_precision, d.zone_assumed) shared
            ON d.tickers_elsewhere IS NOT NULL
        WHERE NOT i.repeated AND (NOT f.rolling OR f.raw_hash = i.raw_hash)
    ) i
    WHERE d.document_id = i.document_id
      AND (d.url, d.publisher, d.published_at, d.published_precision, d.zone_assumed, d.tickers, d.title, d.sections,
           d.form, d.company, d.cik, d.sic, d.period)
          IS DISTINCT FROM
          (i.url, i.publisher, i.published_at, i.published_precision, i.zone_assumed, i.tickers, i.title, i.sections,
           i.form, i.company, i.cik, i.sic, i.period)
    RETURNING d.document_id
""")
# Update times otherwise only widen, which would keep one that was read in the wrong zone.
_CORRECT_UPDATE_TIMES = text("""
    UPDATE causal.documents d
    SET updated_at = i.updated_at, first_updated_at = i.updated_at
    FROM incoming i, causal.files f, causal.files reading
    WHERE (d.identity, d.text_hash) = (i.identity, i.text_hash) AND NOT i.repeated
        AND f.file_id = d.file_id AND reading.file_id = i.file_id AND f.file_id <> i.file_id AND f.origin = i.origin
        AND i.updated_at <> d.first_updated_at AND (
            f.raw_hash = i.raw_hash OR f.options <> reading.options AND i.updated_at < d.first_updated_at + '1 day'
        )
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
        zone_assumed = d.zone_assumed OR d.published_at IS NULL AND i.zone_assumed,
        tickers = d.tickers || ARRAY(SELECT unnest(i.tickers) EXCEPT SELECT unnest(d.tickers) ORDER BY 1)
    FROM (
        SELECT identity, text_hash, max(updated_at) AS updated_at, min(updated_at) AS first_updated_at,
               min(published_at) AS published_at, bool_or(zone_assumed) AS zone_assumed,
               (array_agg(published_precision ORDER BY published_at))[1] AS published_precision,
               array_remove(array_agg(ticker), NULL) AS tickers
        FROM incoming LEFT JOIN unnest(tickers) AS ticker ON true GROUP BY identity, text_hash
    ) i
    WHERE (d.identity, d.text_hash) = (i.identity, i.text_hash)
      AND (i.updated_at > coalesce(d.updated_at, '-infinity') OR i.first_updated_at < d.first_updated_at
           OR NOT d.tickers @> i.tickers OR d.published_at IS NULL AND i.published_at IS NOT NULL)
    RETURNING d.document_id
""")
# A file that never stopped holding a text has not gone back to it.
_HELD_ALL_ALONG = text("""
    SELECT d.document_id FROM incoming i JOIN causal.documents d USING (identity, text_hash)
    JOIN causal.files f ON f.file_id = d.file_id AND f.origin = i.origin
    WHERE NOT f.rolling AND d.dropped_at IS NULL
""")
_HELD_AGAIN = text("""
    UPDATE causal.documents d SET dropped_at = NULL
    FROM incoming i, causal.files f
    WHERE (d.identity, d.text_hash) = (i.identity, i.text_hash) AND d.dropped_at <= i.first_seen_at
        AND f.file_id = d.file_id AND f.origin = i.origin
""")
_STORED_AS = text("""
    SELECT d.document_id FROM incoming JOIN causal.documents d USING (identity, text_hash) ORDER BY arrival
""")


class Loaded(NamedTuple):
    document_ids: list[int]  # one for each record
    changed: set[int]


def load_documents(connection: Connection, batch: Sequence[Incoming]) -> Loaded:
    """Add the texts that are new. Loading a batch again changes nothing."""
    if not batch:
        return Loaded([], set())
    lock_writes(connection)
    batch = match(connection, batch)
    connection.execute(_CREATE_INCOMING)
    copy_rows(connection, "incoming", [_row(incoming) | {"arrival": n} for n, incoming in enumerate(batch)])
    connection.execute(text("ANALYZE incoming (identity)"))
    new = set(connection.scalars(_INSERT_NEW))
    doubt_update_times(connection, new)
    connection.execute(_NOTE_OTHER_FILES)
    standing = new.union(connection.scalars(_HELD_ALL_ALONG))
    connection.execute(_HELD_AGAIN)
    changed = {
        *new,
        *connection.scalars(_CORRECT_UPDATE_TIMES),
        *connection.scalars(_CORRECT),
        *connection.scalars(_ENRICH),
    }
    document_ids = list(connection.scalars(_STORED_AS))
    connection.execute(text("DROP TABLE incoming"))
    repeated = {id_: each.reading for id_, each in zip(document_ids, batch, strict=True) if id_ not in standing}
    restored = put_in_order(connection, {incoming.identity for incoming in batch}, repeated)
    return Loaded(document_ids, changed | restored)


def _row(incoming: Incoming) -> dict[str, Any]:
    document, reading = incoming.document, incoming.reading
    return {
        "identity": incoming.identity,
        "record_key": incoming.key,
        "text_hash": incoming.text_hash,
        "repeated": incoming.repeated,
        "source": reading.source,
        "origin": reading.origin,
        "raw_hash": reading.raw_hash,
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
        "zone_assumed": document.zone_assumed,
        "updated_at": document.updated_at,
        "first_updated_at": document.updated_at,
        "tickers": document.tickers,
        "sections": json.dumps([asdict(section) for section in document.sections]),
        **asdict(document.filing or Filing()),
    }
