"""Choosing which statements the views show, a whole story at a time, from nothing but the stored rows."""

from collections.abc import Collection
from itertools import groupby
from operator import attrgetter

from sqlalchemy import Connection, text

from causal_etl.enrich.counts import recount
from causal_etl.enrich.stories.grouping import with_copies
from causal_etl.enrich.stories.repeats import Said, find_repeats

_REVISIONS = text("""
    SELECT document_id FROM causal.documents
    WHERE identity IN (SELECT identity FROM causal.documents WHERE document_id = ANY(:ids))
""")
_IN_SHARED_STORIES = text("""
    SELECT m.story_id, s.statement_id, s.extraction_id, s.cause, s.effect, s.direction, s.verdict
    FROM causal.story_members m
    JOIN causal.documents d USING (document_id)
    JOIN causal.statements s USING (document_id)
    JOIN causal.extractions e USING (extraction_id)
    WHERE m.document_id = ANY(:ids)
        AND EXISTS (SELECT FROM causal.story_members o WHERE o.story_id = m.story_id AND o.document_id <> m.document_id)
    ORDER BY m.story_id, d.published_at, d.identity, d.text_hash, e.model_version, s.statement_id
""")
_PLACE = text("""
    WITH placed AS MATERIALIZED (
        SELECT s.statement_id, m.story_id, r.repeats
        FROM causal.story_members m
        JOIN causal.statements s USING (document_id)
        LEFT JOIN unnest(CAST(:repeating AS bigint[]), CAST(:repeated AS bigint[])) AS r (statement_id, repeats)
            USING (statement_id)
        WHERE s.document_id = ANY(:ids)
    )
    UPDATE causal.statements s SET story_id = p.story_id, repeats = p.repeats
    FROM placed p
    WHERE s.statement_id = p.statement_id AND (s.story_id, s.repeats) IS DISTINCT FROM (p.story_id, p.repeats)
""")
# A document may have thousands of revisions, so all but its current one are ruled out at one go.
_SHOW = text("""
    WITH current AS MATERIALIZED (
        SELECT (SELECT extraction_id FROM causal.shown_extraction(d.id, 'infinity', 'seen'))
        FROM (SELECT min(document_id) AS id FROM causal.documents WHERE document_id = ANY(:ids) GROUP BY identity) d
    )
    UPDATE causal.statements s SET shown = NOT shown
    WHERE document_id = ANY(:ids) AND shown <> CASE WHEN extraction_id IN (TABLE current) THEN EXISTS (
        SELECT FROM causal.statements_shown('infinity', 'seen') now WHERE now.statement_id = s.statement_id OFFSET 0
    ) ELSE false END
""")
_COUNT_COPIES = text("""
    WITH stories AS MATERIALIZED (
        SELECT story_id, (SELECT copies FROM causal.story_copies(story_id, 'infinity', 'seen'))
        FROM causal.statements WHERE document_id = ANY(:ids) AND shown GROUP BY story_id
    )
    UPDATE causal.statements s SET copies = stories.copies FROM stories
    WHERE s.document_id = ANY(:ids) AND s.shown AND s.story_id = stories.story_id AND s.copies <> stories.copies
""")


def with_revisions(connection: Connection, document_ids: Collection[int]) -> set[int]:
    return set(connection.scalars(_REVISIONS, {"ids": list(document_ids)}))


def choose_shown(connection: Connection, document_ids: Collection[int]) -> None:
    """Bring the views up to date for the stories of these documents and of their other revisions."""
    ids = {"ids": list(with_copies(connection, with_revisions(connection, document_ids)))}
    repeats: dict[int, int] = {}
    for _, story in groupby(connection.execute(_IN_SHARED_STORIES, ids), key=attrgetter("story_id")):
        repeats |= find_repeats(Said(*row[1:]) for row in story)
    connection.execute(_PLACE, ids | {"repeating": list(repeats), "repeated": list(repeats.values())})
    connection.execute(_SHOW, ids)
    connection.execute(_COUNT_COPIES, ids)
    recount(connection, ids["ids"])
