"""Choosing which statements the views show, a whole story at a time, from nothing but the stored rows."""

from collections.abc import Collection
from itertools import groupby
from operator import attrgetter

from sqlalchemy import Connection, text

from causal_etl.enrich.stories.grouping import with_copies
from causal_etl.enrich.stories.repeats import Said, find_repeats

_REVISIONS = text("""
    SELECT revision.document_id
    FROM causal.documents d JOIN causal.documents revision USING (identity)
    WHERE d.document_id = ANY(:ids)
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
_SHOW = text("""
    WITH members AS MATERIALIZED (
        SELECT m.document_id, m.story_id, d.identity, shown.extraction_id,
            count(shown.extraction_id) OVER (PARTITION BY m.story_id) AS copies
        FROM causal.story_members m
        JOIN causal.documents d USING (document_id)
        LEFT JOIN causal.shown_extraction(m.document_id, 'infinity', 'seen') shown USING (document_id)
        WHERE m.document_id = ANY(:ids)
    ),
    chosen AS MATERIALIZED (
        SELECT s.statement_id, m.story_id, m.copies, r.repeats,
            current AND row_number() OVER same = 1 AND bool_and(s.overridden_at IS NULL) OVER same AS shown
        FROM members m
        JOIN causal.statements s USING (document_id)
        LEFT JOIN unnest(CAST(:repeating AS bigint[]), CAST(:repeated AS bigint[])) AS r (statement_id, repeats)
            USING (statement_id),
        LATERAL (SELECT s.extraction_id IS NOT DISTINCT FROM m.extraction_id AS current) extraction
        WHERE s.document_id = ANY(:ids)
        WINDOW same AS (
            PARTITION BY coalesce(r.repeats, s.statement_id), current ORDER BY s.published_at, m.identity
            ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING
        )
    )
    UPDATE causal.statements s
    SET story_id = c.story_id, copies = c.copies, repeats = c.repeats, shown = c.shown
    FROM chosen c
    WHERE s.statement_id = c.statement_id
        AND (s.story_id, s.copies, s.repeats, s.shown) IS DISTINCT FROM (c.story_id, c.copies, c.repeats, c.shown)
""")
_UNCOUNT = text("""
    DELETE FROM causal.story_drivers
    WHERE statement_id = ANY(ARRAY(SELECT statement_id FROM causal.statements WHERE document_id = ANY(:ids)))
""")
_COUNT = text("""
    INSERT INTO causal.story_drivers
    SELECT DISTINCT ON (story_id, ticker, driver, metric, impact)
        statement_id, date_trunc('week', published_at AT TIME ZONE 'UTC'), ticker, driver, metric, impact
    FROM causal.statements, unnest(drivers) AS driver
    WHERE document_id = ANY(:ids) AND shown AND kind = 'stated' AND modality = 'actual' AND published_at IS NOT NULL
    ORDER BY story_id, ticker, driver, metric, impact, published_at
""")


def with_revisions(connection: Connection, document_ids: Collection[int]) -> set[int]:
    return set(connection.scalars(_REVISIONS, {"ids": list(document_ids)}))


def choose_shown(connection: Connection, document_ids: Collection[int]) -> None:
    """Bring the views up to date for the stories of these documents and of their other revisions."""
    ids = {"ids": list(with_copies(connection, with_revisions(connection, document_ids)))}
    repeats: dict[int, int] = {}
    for _, story in groupby(connection.execute(_IN_SHARED_STORIES, ids), key=attrgetter("story_id")):
        repeats |= find_repeats(Said(*row[1:]) for row in story)
    connection.execute(_SHOW, ids | {"repeating": list(repeats), "repeated": list(repeats.values())})
    connection.execute(_UNCOUNT, ids)
    connection.execute(_COUNT, ids)
