"""Stories: the groups of documents that are joined, directly or not, by being copies of each other.

Grouping takes three steps, so that the search holds up no other load: `enrol`, `propose` and `settle`. Of two copies
that are loaded at once, each is enrolled before its own search, so at least one finds the other.
"""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, text

from causal_etl.enrich.stories.disjoint_sets import DisjointSets
from causal_etl.enrich.stories.search import Sketches, find_copies, index

_ENROL = text("""
    INSERT INTO causal.story_members (document_id, story_id, pending)
    SELECT document_id, left(encode(sha256((identity || text_hash)::bytea), 'hex'), 16), true
    FROM causal.documents WHERE document_id = ANY(:ids)
    ON CONFLICT (document_id) DO UPDATE SET pending = true
""")
_PENDING = text("SELECT document_id FROM causal.story_members WHERE pending ORDER BY document_id LIMIT :most")
_STORIES = text("SELECT DISTINCT story_id FROM causal.story_members WHERE document_id = ANY(:ids)")
_MEMBERS = text("SELECT document_id, story_id FROM causal.story_members WHERE story_id = ANY(:stories)")
_NAME_AFTER_EARLIEST = text("""
    UPDATE causal.story_members m SET story_id = story, pending = pending AND NOT searched
    FROM (
        SELECT document_id, searched, story_id AS former,
            first_value(left(encode(sha256((identity || text_hash)::bytea), 'hex'), 16))
                OVER (PARTITION BY root ORDER BY published_at, identity, text_hash) AS story
        FROM unnest(CAST(:ids AS bigint[]), CAST(:roots AS bigint[]), CAST(:searched AS boolean[]))
            AS grouped (document_id, root, searched)
        JOIN causal.documents USING (document_id) JOIN causal.story_members USING (document_id)
    ) named
    WHERE m.document_id = named.document_id AND (story <> former OR pending AND searched)
    RETURNING m.document_id, story <> former AS moved
""")
_WITH_STATEMENTS = text("""
    SELECT document_id FROM causal.story_members m
    WHERE document_id = ANY(:ids) AND EXISTS (SELECT FROM causal.extractions e WHERE e.document_id = m.document_id)
""")


class Proposal(NamedTuple):
    searched: set[int]
    pairs: list[tuple[int, int]]


def with_copies(connection: Connection, document_ids: Collection[int]) -> set[int]:
    return {*document_ids, *_members(connection, document_ids)}


def pending(connection: Connection, most: int) -> list[int]:
    """Documents that are enrolled, and not yet settled."""
    return list(connection.scalars(_PENDING, {"most": most}))


def enrol(connection: Connection, document_ids: Collection[int], sketches: Sketches) -> None:
    """Under the write lock. A new document is a story of its own until it is settled."""
    index(connection, document_ids, sketches)
    connection.execute(_ENROL, {"ids": list(document_ids)})


def propose(connection: Connection, document_ids: Collection[int]) -> Proposal:
    """The slow step, which needs no lock. It covers the stories that the documents are in, as those may come apart."""
    searched = with_copies(connection, document_ids)
    return Proposal(searched, find_copies(connection, searched))


def settle(connection: Connection, proposal: Proposal) -> set[int]:
    """Under the write lock. Returns the extracted documents of the stories that changed."""
    searched, pairs = proposal
    if (whole := with_copies(connection, searched)) != searched:  # another load has joined its own to them meanwhile
        searched, pairs = whole, find_copies(connection, whole)
    stories = _members(connection, searched.union(*pairs))
    groups = DisjointSets[int]()
    one_of: dict[str, int] = {}
    for document_id, story in stories.items():
        if document_id not in searched:
            groups.join(document_id, one_of.setdefault(story, document_id))
    for first, second in pairs:
        if first in stories and second in stories:
            groups.join(first, second)
    members = {
        "ids": list(stories),
        "roots": [groups.root(document_id) for document_id in stories],
        "searched": [document_id in searched for document_id in stories],
    }
    moved = {row.document_id for row in connection.execute(_NAME_AFTER_EARLIEST, members) if row.moved}
    former, present = {stories[id_] for id_ in moved}, {groups.root(id_) for id_ in moved}
    affected = [id_ for id_, story in stories.items() if story in former or groups.root(id_) in present]
    return set(connection.scalars(_WITH_STATEMENTS, {"ids": affected}))


def _members(connection: Connection, document_ids: Collection[int]) -> dict[int, str]:
    """Every document of these documents' stories. As a join, one huge story makes the planner scan once for each."""
    stories = connection.scalars(_STORIES, {"ids": list(document_ids)}).all()
    return {row.document_id: row.story_id for row in connection.execute(_MEMBERS, {"stories": stories})}
