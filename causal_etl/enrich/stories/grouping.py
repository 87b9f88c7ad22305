"""Stories: the groups of documents that are joined, directly or not, by being copies of each other."""

from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection, Row, text

from causal_etl.enrich.stories.copies import Article, are_copies, band_of, bands, close_in_time
from causal_etl.warehouse.bulk import copy_rows

_WITH_COPIES = text("""
    SELECT copy.document_id
    FROM causal.story_members own JOIN causal.story_members copy USING (story_id)
    WHERE own.document_id = ANY(:ids)
""")
_DOCUMENTS = text("""
    SELECT document_id, published_at, text_hash, global_id, form IS NOT NULL OR cik IS NOT NULL AS is_filing,
        CASE WHEN form IS NULL AND cik IS NULL THEN text END AS text
    FROM causal.documents WHERE document_id = ANY(:ids)
""")
_SHARING_BANDS = text("""
    SELECT band, story_id, document_id, published_at, text_hash
    FROM causal.story_bands JOIN causal.story_members USING (document_id) JOIN causal.documents USING (document_id)
    WHERE band = ANY(:bands)
""")
_NAME_AFTER_EARLIEST = text("""
    INSERT INTO causal.story_members
    SELECT document_id, first_value(left(encode(sha256((identity || text_hash)::bytea), 'hex'), 16))
        OVER (PARTITION BY root ORDER BY published_at, identity, text_hash)
    FROM unnest(CAST(:ids AS bigint[]), CAST(:roots AS bigint[])) AS grouped (document_id, root)
    JOIN causal.documents USING (document_id)
    ON CONFLICT (document_id) DO UPDATE SET story_id = excluded.story_id
    WHERE story_members.story_id <> excluded.story_id
""")
_MEMBERS = text("SELECT story_id, document_id FROM causal.story_members WHERE story_id = ANY(:stories)")

_Node = int | str  # a document being placed, or a story that exists


def with_copies(connection: Connection, document_ids: Collection[int]) -> set[int]:
    return {*document_ids, *connection.scalars(_WITH_COPIES, {"ids": list(document_ids)})}


def place(connection: Connection, document_ids: Collection[int]) -> None:
    """Put documents in their stories. Give all of any story that they are already in, as it may come apart."""
    ids = {"ids": list(document_ids)}
    connection.execute(text("DELETE FROM causal.story_members WHERE document_id = ANY(:ids)"), ids)
    connection.execute(text("DELETE FROM causal.story_bands WHERE document_id = ANY(:ids)"), ids)
    documents = [(document, _bands(document)) for document in connection.execute(_DOCUMENTS, ids)]
    groups = _join_copies(connection, documents)
    roots = {node: groups.root(node) for node in list(groups.parents)}
    members = {node: root for node, root in roots.items() if isinstance(node, int)}
    joined = [node for node, root in roots.items() if isinstance(node, str) and node != root]
    members |= {id_: roots[story] for story, id_ in connection.execute(_MEMBERS, {"stories": joined})}
    connection.execute(_NAME_AFTER_EARLIEST, {"ids": list(members), "roots": list(members.values())})
    rows = [{"band": band, "document_id": document.document_id} for document, own in documents for band in own]
    copy_rows(connection, "causal.story_bands", rows)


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


def _bands(document: Row[Any]) -> set[int]:
    if document.is_filing:  # only the very same text, with no accession number to tell it by, is the same filing
        return set() if document.global_id else {band_of(document.text_hash.encode())}
    return bands(Article(document.text))


def _join_copies(connection: Connection, documents: list[tuple[Row[Any], set[int]]]) -> _Groups:
    @lru_cache(maxsize=1024)
    def article(document_id: int) -> Article:
        stored = connection.execute(_DOCUMENTS, {"ids": [document_id]}).one()
        return Article(stored.text, stored.published_at)

    def is_copy(document: Row[Any], other: Row[Any]) -> bool:
        if document.text_hash != other.text_hash and not close_in_time(document.published_at, other.published_at):
            return False
        return document.is_filing or are_copies(article(document.document_id), article(other.document_id))

    buckets: dict[int, dict[_Node, list[Row[Any]]]] = defaultdict(lambda: defaultdict(list))
    for row in connection.execute(_SHARING_BANDS, {"bands": [band for _, own in documents for band in own]}):
        buckets[row.band][row.story_id].append(row)
    groups = _Groups()
    for document, own in documents:
        node = groups.root(document.document_id)
        candidates: dict[_Node, dict[int, Row[Any]]] = defaultdict(dict)
        for band in own:
            for group, rows in buckets[band].items():
                candidates[group] |= {row.document_id: row for row in rows}
        for group, others in candidates.items():
            if groups.root(group) != groups.root(node) and any(is_copy(document, other) for other in others.values()):
                groups.join(group, into=node)
        for band in own:
            buckets[band][node].append(document)
    return groups
