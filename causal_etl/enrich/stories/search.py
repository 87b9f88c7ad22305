"""Finding the copies of some documents.

A document is compared with only a few others, however many resemble it: those nearest in time that share its bands.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import Connection, Row, text

from causal_etl.chunks import chunks
from causal_etl.enrich.stories.copies import Article, are_copies, band_of, bands, close_in_time, wire_id
from causal_etl.enrich.stories.disjoint_sets import DisjointSets
from causal_etl.readers.articles import page_of
from causal_etl.warehouse.bulk import copy_rows

Sketches = Mapping[str, set[int]]  # the bands of some texts, by their hashes

_NEIGHBOURS = 3  # on either side in time, in each band
_MISSES = 8  # how many may prove not to be copies before the search ends
_MISSES_IN_A_CROWD = 2  # among those that share only what a template gives to all who fill it
_PART_CHARACTERS = 300_000  # of documents searched for at once, which bounds the candidates in memory
_OVERHEAD = 500

_DOCUMENTS = text("""
    SELECT document_id, published_at, published_precision, url, text_hash, global_id,
        form IS NOT NULL OR cik IS NOT NULL AS is_filing, CASE WHEN form IS NULL AND cik IS NULL THEN text END AS text
    FROM causal.documents WHERE document_id = ANY(:ids) ORDER BY published_at, document_id
""")
_CANDIDATES = text("""
    SELECT own, is_rare, document_id, story_id, published_at, text_hash FROM (
        SELECT own, other, bool_or(is_rare) AS is_rare, row_number() OVER (
            PARTITION BY own ORDER BY count(*) FILTER (WHERE is_rare) DESC, count(*) DESC, other DESC
        ) AS rank
        FROM (
            SELECT b.document_id AS own, unnest(before || after) AS other,
                cardinality(before || after) < 2 * :neighbours AS is_rare
            FROM causal.story_bands b, LATERAL (
                SELECT ARRAY(
                    SELECT document_id FROM causal.story_bands
                    WHERE band = b.band AND (published_at, document_id) < (b.published_at, b.document_id)
                    ORDER BY published_at DESC, document_id DESC LIMIT :neighbours
                ) AS before, ARRAY(
                    SELECT document_id FROM causal.story_bands
                    WHERE band = b.band AND (published_at, document_id) > (b.published_at, b.document_id)
                    ORDER BY published_at, document_id LIMIT :neighbours
                ) AS after
                OFFSET 0
            ) near
            WHERE b.document_id = ANY(:ids)
        ) shared GROUP BY own, other
    ) ranked
    JOIN causal.documents ON document_id = other JOIN causal.story_members USING (document_id)
    WHERE rank <= CASE WHEN is_rare THEN 4 ELSE 2 END * :neighbours
    ORDER BY own, rank
""")


def sketch(texts: Mapping[str, str]) -> Sketches:
    """The slow part of placing articles, which needs no database. Give their texts by hash."""
    return {text_hash: bands(Article(content)) for text_hash, content in texts.items()}


def sketch_stored(connection: Connection, document_ids: Collection[int]) -> Sketches:
    documents = connection.execute(_DOCUMENTS, {"ids": list(document_ids)})
    return sketch({document.text_hash: document.text for document in documents if not document.is_filing})


def index(connection: Connection, document_ids: Collection[int], sketches: Sketches) -> None:
    """Let searches find these documents. The caller holds the write lock."""
    ids = {"ids": list(document_ids)}
    connection.execute(text("DELETE FROM causal.story_bands WHERE document_id = ANY(:ids)"), ids)
    rows = [
        {"band": band, "document_id": document.document_id, "published_at": document.published_at or "infinity"}
        for document in connection.execute(_DOCUMENTS, ids)
        for band in _bands(document, sketches)
    ]
    copy_rows(connection, "causal.story_bands", rows)


def find_copies(connection: Connection, document_ids: Collection[int]) -> list[tuple[int, int]]:
    """Enough pairs to join each of these documents to all its copies. Give whole stories. It only reads."""
    documents = {row.document_id: row for row in connection.execute(_DOCUMENTS, {"ids": list(document_ids)})}
    groups, pairs = DisjointSets[int | str](), []
    # In order of time, so that the documents of a part have many of their candidates in common.
    for part in chunks(documents.values(), lambda row: len(row.text or "") + _OVERHEAD, _PART_CHARACTERS):
        candidates = _candidates(connection, part)
        others = {other.document_id for rows in candidates.values() for other in rows}
        fetched = connection.execute(_DOCUMENTS, {"ids": [id_ for id_ in others if id_ not in documents]})
        rows = (*part, *fetched, *(documents[id_] for id_ in others if id_ in documents))
        articles = {row.document_id: _article(row) for row in rows if not row.is_filing}
        for document in part:
            own, misses = document.document_id, 0
            ours = articles.get(own)
            for other in candidates.get(own, ()):
                group = other.document_id if other.document_id in documents else other.story_id
                if groups.root(group) == groups.root(own):
                    continue
                if ours and misses and misses >= (_MISSES if other.is_rare or ours.is_short else _MISSES_IN_A_CROWD):
                    break
                theirs = articles.get(other.document_id)
                if are_copies(ours, theirs) if ours and theirs else document.text_hash == other.text_hash:
                    groups.join(group, own)
                    pairs.append((own, other.document_id))
                else:
                    misses += 1
    return pairs


def _candidates(connection: Connection, documents: list[Row[Any]]) -> dict[int, list[Row[Any]]]:
    """For each document, the likeliest first."""
    by_id = {document.document_id: document for document in documents}
    found = defaultdict(list)
    for other in connection.execute(_CANDIDATES, {"ids": list(by_id), "neighbours": _NEIGHBOURS}):
        own = by_id[other.own]
        if own.text_hash == other.text_hash or close_in_time(own.published_at, other.published_at):
            found[other.own].append(other)
    return found


def _article(row: Row[Any]) -> Article:
    return Article(row.text, row.published_at, row.published_precision == "day", row.url and page_of(row.url))


def _bands(document: Row[Any], sketches: Sketches) -> set[int]:
    if document.is_filing:  # only the very same text, with no accession number to tell it by, is the same filing
        return set() if document.global_id else {band_of(document.text_hash.encode())}
    own = sketches.get(document.text_hash) or bands(Article(document.text))
    if not document.url:
        return own
    page = page_of(document.url)
    return own | {band_of(f"url {wire_id(page) or page}".encode())}
