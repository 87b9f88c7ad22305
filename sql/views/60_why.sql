CREATE OR REPLACE FUNCTION causal.links_between(since date, until date, wanted text) RETURNS SETOF causal.links
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT * FROM causal.links
    WHERE (since IS NULL OR published_at >= since::timestamp AT TIME ZONE 'UTC')
        AND (until IS NULL OR published_at < (until + 1)::timestamp AT TIME ZONE 'UTC')
        AND (wanted IS NULL OR modality = wanted)
$$;

COMMENT ON FUNCTION causal.links_between IS 'The links of these UTC days, both included, with this modality. Null sets no limit.';

CREATE OR REPLACE FUNCTION causal.why(entity text, since date DEFAULT NULL, until date DEFAULT NULL, modality text DEFAULT 'actual')
RETURNS TABLE (
    topic text, metric text, impact text, stories integer, first_published_at timestamptz, quote text, url text,
    statement_id bigint
)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT substr(said.cause, length('topic:') + 1), said.metric, said.impact, said.stories, said.first_published_at,
        s.quote, s.url, s.statement_id
    FROM (
        SELECT cause, metric, impact, count(DISTINCT story_id)::integer AS stories, min(published_at) AS first_published_at,
            max(ARRAY[confidence, statement_id]) AS clearest
        FROM causal.links_between(since, until, why.modality)
        WHERE subject = (SELECT causal.id_of(entity)) AND (cause IS NULL OR cause LIKE 'topic:%')
        GROUP BY cause, metric, impact
        ORDER BY (max(ARRAY[confidence, statement_id]))[2]  -- so that the quotes are read in the order of their table
    ) said
    JOIN causal.statement_details s ON s.statement_id = said.clearest[2]::bigint
    ORDER BY said.cause IS NULL, said.stories DESC,
        (said.metric NOT IN ('action', 'other') AND said.impact <> 'none') IS NOT TRUE, said.clearest[1] DESC, s.statement_id, said.cause
$$;

COMMENT ON FUNCTION causal.why IS 'What is said to have moved an entity, most stories first, each with its clearest quote.';
