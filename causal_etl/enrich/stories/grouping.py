"""Stories: the groups of documents that are joined, directly or not, by being copies of each other.

A document is compared with only a few others, however many resemble it: those nearest in time that share its bands.
"""

from collections.abc import Collection, Mapping
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import Any

from sqlalchemy import Connection, Row, text

from causal_etl.enrich.stories.copies import Article, are_copies, band_of, bands, close_in_time
from causal_etl.readers.articles import page_of
from causal_etl.warehouse.bulk import copy_rows

Sketches = Mapping[str, set[int]]  # the bands of some texts, by their hashes

_NEIGHBOURS = 3  # on either side in time, in each band
_MISSES = 8  # how many may prove not to be copies before the search ends
_MISSES_IN_A_CROWD = 2  # among those that share only what a template gives to all who fill it

_WITH_COPIES = text("""
    SELECT document_id FROM causal.story_members
    WHERE story_id IN (SELECT story_id FROM causal.story_members WHERE document_id = ANY(:ids))
""")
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
    JOIN causal.documents ON document_id = other LEFT JOIN causal.story_members USING (document_id)
    WHERE rank <= CASE WHEN is_rare THEN 4 ELSE 2 END * :neighbours
    ORDER BY own, rank
""")
_NAME_AFTER_EARLIEST = text("""
    INSERT INTO causal.story_members
    SELECT document_id, story FROM (
        SELECT document_id, first_value(left(encode(sha256((identity || text_hash)::bytea), 'hex'), 16))
            OVER (PARTITION BY root ORDER BY published_at, identity, text_hash) AS story
        FROM unnest(CAST(:ids AS bigint[]), CAST(:roots AS bigint[])) AS grouped (document_id, root)
        JOIN causal.documents USING (document_id)
    ) named LEFT JOIN causal.story_members USING (document_id)
    WHERE story_id IS DISTINCT FROM story
    ON CONFLICT (document_id) DO UPDATE SET story_id = excluded.story_id
""")
_MEMBERS = text("SELECT story_id, document_id FROM causal.story_members WHERE story_id = ANY(:stories)")

_Node = int | str  # a document being placed, or a story that exists


def sketch(texts: Mapping[str, str]) -> Sketches:
    """The slow part of placing articles, which needs no database. Give their texts by hash."""
    return {text_hash: bands(Article(content)) for text_hash, content in texts.items()}


def sketch_stored(connection: Connection, document_ids: Collection[int]) -> Sketches:
    documents = connection.execute(_DOCUMENTS, {"ids": list(document_ids)})
    return sketch({document.text_hash: document.text for document in documents if not document.is_filing})


def with_copies(connection: Connection, document_ids: Collection[int]) -> set[int]:
    return {*document_ids, *connection.scalars(_WITH_COPIES, {"ids": list(document_ids)})}


def place(connection: Connection, document_ids: Collection[int], sketches: Sketches | None = None) -> None:
    """Put documents in their stories. Give all of any story that they are already in, as it may come apart."""
    ids = {"ids": list(document_ids)}
    connection.execute(text("DELETE FROM causal.story_members WHERE document_id = ANY(:ids)"), ids)
    connection.execute(text("DELETE FROM causal.story_bands WHERE document_id = ANY(:ids)"), ids)
    documents = {document.document_id: document for document in connection.execute(_DOCUMENTS, ids)}
    rows = [
        {"band": band, "document_id": document_id, "published_at": document.published_at or "infinity"}
        for document_id, document in documents.items()
        for band in _bands(document, sketches or {})
    ]
    copy_rows(connection, "causal.story_bands", rows)
    groups = _join_copies(connection, documents)
    roots = {node: groups.root(node) for node in (*documents, *groups.parents)}
    members = {node: root for node, root in roots.items() if isinstance(node, int)}
    joined = [node for node, root in roots.items() if isinstance(node, str) and node != root]
    members |= {id_: roots[story] for story, id_ in connection.execute(_MEMBERS, {"stories": joined})}
    connection.execute(_NAME_AFTER_EARLIEST, {"ids": list(members), "roots": list(members.values())})


class _Groups:
    """Disjoint sets."""

    def __init__(self) -> None:
        self.parents: dict[_Node, _Node] = {}

    def root(self, node: _Node) -> _Node:
        while (parent := self.parents.setdefault(node, node)) != node:
            self.parents[node] = self.parents[parent]
            node = parent
        return node

    def join(self, node: _Node, into: _Node) -> None:
        self.parents[self.root(node)] = self.root(into)


def _bands(document: Row[Any], sketches: Sketches) -> set[int]:
    if document.is_filing:  # only the very same text, with no accession number to tell it by, is the same filing
        return set() if document.global_id else {band_of(document.text_hash.encode())}
    own = sketches.get(document.text_hash) or bands(Article(document.text))
    return own | {band_of(f"url {page_of(document.url)}".encode())} if document.url else own


def _join_copies(connection: Connection, documents: dict[int, Row[Any]]) -> _Groups:
    @lru_cache(maxsize=1024)
    def article(document_id: int) -> Article:
        row = documents.get(document_id) or connection.execute(_DOCUMENTS, {"ids": [document_id]}).one()
        return Article(row.text, row.published_at, row.published_precision == "day", row.url and page_of(row.url))

    found = connection.execute(_CANDIDATES, {"ids": list(documents), "neighbours": _NEIGHBOURS})
    candidates = {own: list(rows) for own, rows in groupby(found, key=attrgetter("own"))}
    groups = _Groups()
    for own, document in documents.items():  # in order of time, so that the articles in the cache are the neighbours
        misses = 0
        for other in candidates.get(own, ()):
            group = other.story_id or other.document_id
            may_be_copy = document.text_hash == other.text_hash or close_in_time(
                document.published_at, other.published_at
            )
            if not may_be_copy or groups.root(group) == groups.root(own):
                continue
            if misses and misses >= (_MISSES if other.is_rare or article(own).is_short else _MISSES_IN_A_CROWD):
                break
            if document.is_filing or are_copies(article(own), article(other.document_id)):
                groups.join(group, into=own)
            else:
                misses += 1
    return groups
