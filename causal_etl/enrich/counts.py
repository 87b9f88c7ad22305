"""What each story counts for: the narrow tables behind the trends, `why`, `exposures` and `daily_signals`."""

from collections.abc import Collection

from sqlalchemy import Connection, text

from causal_etl.enrich.trading_days import trade_date

_UNCOUNT = text("""
    WITH stale AS (SELECT ARRAY(SELECT statement_id FROM causal.statements WHERE document_id = ANY(:ids)) AS ids),
    drivers AS (DELETE FROM causal.story_drivers WHERE statement_id = ANY(CAST((TABLE stale) AS bigint[]))),
    topics AS (DELETE FROM causal.story_topics WHERE statement_id = ANY(CAST((TABLE stale) AS bigint[]))),
    links AS (DELETE FROM causal.links WHERE statement_id = ANY(CAST((TABLE stale) AS bigint[])))
    DELETE FROM causal.signals WHERE statement_id = ANY(CAST((TABLE stale) AS bigint[]))
""")
_COUNT_SHOWN = text("""
    WITH shown AS NOT MATERIALIZED (SELECT * FROM causal.statements WHERE document_id = ANY(:ids) AND shown),
    actual AS (
        SELECT statement_id, story_id, published_at, date_trunc('week', published_at AT TIME ZONE 'UTC') AS week,
            kind, ticker, drivers, topics, metric, impact
        FROM shown WHERE modality = 'actual' AND published_at IS NOT NULL
    ),
    by_driver AS (
        INSERT INTO causal.story_drivers
        SELECT DISTINCT ON (story_id, ticker, driver, metric, impact) statement_id, week, ticker, driver, metric, impact
        FROM actual, unnest(drivers) AS driver WHERE kind = 'stated'
        ORDER BY story_id, ticker, driver, metric, impact, published_at
    ),
    by_topic AS (
        INSERT INTO causal.story_topics
        SELECT DISTINCT ON (story_id, week, topic) statement_id, week, topic
        FROM actual, unnest(array_append(topics, NULL)) AS topic
    )
    INSERT INTO causal.links
    SELECT statement_id, published_at, causal.clarity(confidence, quote, topics, cause_refers_to), id, subject,
        story_id, modality, metric, impact, polarity, cause_direction, subject_direction
    FROM shown, LATERAL (
        SELECT 'topic:' || topic FROM unnest(coalesce(nullif(topics, '{}'), '{NULL}')) AS topic
        UNION ALL SELECT unnest(cause_entities)
    ) causes (id)
    WHERE subject IS NOT NULL
""")
# Superseded revisions too: a correction does not change what could be acted on before it came.
_AS_FIRST_KNOWN = text("""
    SELECT DISTINCT ON (document_id) extraction_id, known_at
    FROM (
        SELECT document_id, known_at, min(known_at) FILTER (WHERE restored_at IS NULL) OVER (
            PARTITION BY identity ORDER BY revision DESC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        ) AS superseded_at
        FROM causal.document_times d
        WHERE identity IN (SELECT identity FROM causal.documents WHERE document_id = ANY(:ids))
            AND EXISTS (SELECT FROM causal.extractions e WHERE e.document_id = d.document_id)
            AND NOT EXISTS (SELECT FROM causal.cancellations_of(record_key, updated_at, known_at, 'published'))
    ) revisions JOIN causal.extractions e USING (document_id)
    WHERE document_id = ANY(:ids) AND known_at < coalesce(superseded_at, 'infinity')
    ORDER BY document_id,
        (SELECT max(activation_id) FROM causal.activations a WHERE a.model_version = e.model_version) DESC NULLS LAST,
        model_version
""")
_COUNT_SIGNALS = text("""
    INSERT INTO causal.signals
    SELECT DISTINCT ON (story_id, subject, topic, polarity) statement_id, trade_date, subject, story_id, topic, polarity
    FROM (
        SELECT statement_id, trade_date, subject, story_id, topics, polarity, modality,
            bool_and(overridden_at IS NULL) OVER (PARTITION BY coalesce(repeats, statement_id)) AS stands
        FROM unnest(CAST(:extractions AS bigint[]), CAST(:days AS date[])) AS known (extraction_id, trade_date)
        JOIN causal.statements USING (extraction_id)
    ) said
    LEFT JOIN unnest(topics) AS topic ON true
    WHERE stands AND modality = 'actual' AND subject IS NOT NULL
    ORDER BY story_id, subject, topic, polarity, trade_date
""")


def recount(connection: Connection, document_ids: Collection[int]) -> None:
    """Give whole stories, once their shown statements are chosen."""
    ids = {"ids": list(document_ids)}
    connection.execute(_UNCOUNT, ids)
    connection.execute(_COUNT_SHOWN, ids)
    days = {id_: day for id_, known_at in connection.execute(_AS_FIRST_KNOWN, ids) if (day := trade_date(known_at))}
    connection.execute(_COUNT_SIGNALS, {"extractions": list(days), "days": list(days.values())})
