CREATE OR REPLACE FUNCTION causal.exposures(
    start text, hops integer DEFAULT 1, since date DEFAULT NULL, until date DEFAULT NULL, modality text DEFAULT 'actual'
)
RETURNS TABLE (entity text, path text[], polarity text, stories integer, quote text, quotes text[], statement_id bigint)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    -- `pushed` is the way that the chain pushes its last entity, which signs the next link.
    WITH RECURSIVE chains (entity, path, polarity, pushed, stories, statement_ids) AS (
        SELECT subject, ARRAY[cause, subject], polarity, max(subject_direction), count(DISTINCT story_id)::integer,
            ARRAY[(max(ARRAY[(subject_direction IS NOT NULL)::integer + confidence, statement_id]))[2]::bigint]
        FROM causal.links_between(since, until, exposures.modality)
        WHERE cause = (SELECT causal.id_of(start)) AND subject <> cause AND hops > 0
        GROUP BY cause, subject, polarity
        UNION ALL
        SELECT onward.subject, so_far.path || onward.subject, onward.polarity,
            CASE WHEN onward.moves THEN CASE onward.polarity WHEN 'good' THEN 'up' WHEN 'bad' THEN 'down' END END,
            least(so_far.stories, onward.stories), so_far.statement_ids || onward.surest
        FROM (
            SELECT * FROM chains
            WHERE cardinality(path) <= hops
                AND EXISTS (SELECT FROM causal.links_between(since, until, exposures.modality) WHERE cause = entity)
            ORDER BY stories DESC, path, polarity LIMIT 25
        ) so_far,
        LATERAL (
            SELECT subject, signed.polarity, bool_or(subject_direction IS NOT NULL) AS moves,
                count(DISTINCT story_id)::integer AS stories,
                (max(ARRAY[(subject_direction IS NOT NULL)::integer + confidence, statement_id]))[2]::bigint AS surest
            FROM (
                SELECT * FROM causal.links_between(since, until, exposures.modality)
                WHERE cause = so_far.entity ORDER BY published_at DESC LIMIT 1000
            ) link,
            -- If cheaper oil was good for an airline, then what makes oil dearer is bad for it.
            LATERAL (
                SELECT CASE (so_far.pushed = link.cause_direction) = (link.polarity = 'good')
                    WHEN true THEN 'good' WHEN false THEN 'bad'
                END AS polarity
            ) signed
            WHERE subject <> ALL (so_far.path)
            GROUP BY subject, signed.polarity
            ORDER BY stories DESC, subject, signed.polarity LIMIT 50
        ) onward
    )
    SELECT entity, path, polarity, stories, quotes[cardinality(quotes)], quotes, statement_ids[cardinality(quotes)]
    FROM (SELECT DISTINCT ON (path, polarity) * FROM chains ORDER BY path, polarity, stories DESC, statement_ids) best,
    LATERAL (
        SELECT array_agg(s.quote ORDER BY place) AS quotes
        FROM unnest(statement_ids) WITH ORDINALITY AS link (statement_id, place) JOIN causal.statement_details s USING (statement_id)
    ) quoted
    ORDER BY cardinality(path), stories DESC, path, polarity
$$;

COMMENT ON FUNCTION causal.exposures IS 'What an entity or a topic is said to affect, and what those affect in turn, with each chain''s sign and quotes.';
