CREATE OR REPLACE FUNCTION causal.novel_topics(entity text, trade_date date, topics text[]) RETURNS TABLE (topic text)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT given FROM unnest(topics) AS given
    WHERE NOT EXISTS (
        SELECT FROM causal.signals earlier
        WHERE earlier.entity = novel_topics.entity AND earlier.topic = given COLLATE "C"
            AND earlier.trade_date BETWEEN novel_topics.trade_date - 90 AND novel_topics.trade_date - 1
        OFFSET 0  -- keeps this an index look-up for each topic
    )
$$;

COMMENT ON FUNCTION causal.novel_topics IS 'Those of the topics that were not said of the entity in the 90 days before that day.';

CREATE OR REPLACE VIEW causal.daily_signals AS
SELECT trade_date, entity, ticker, stories, good, bad, cardinality(novel_topics) AS novel, topics, novel_topics
FROM (
    SELECT trade_date, entity, ticker,
        count(DISTINCT story_id)::integer AS stories,
        count(DISTINCT story_id) FILTER (WHERE polarity = 'good')::integer AS good,
        count(DISTINCT story_id) FILTER (WHERE polarity = 'bad')::integer AS bad,
        array_remove(array_agg(DISTINCT topic), NULL) COLLATE "default" AS topics
    FROM causal.signals JOIN causal.names ON id = entity
    GROUP BY trade_date, entity, ticker
) days,
LATERAL (
    SELECT coalesce(array_agg(topic), '{}') AS novel_topics FROM causal.novel_topics(entity, trade_date, topics)
) novel;

COMMENT ON VIEW causal.daily_signals IS 'The actual causes given for each entity, by the first trading day on which one could act on them.';
COMMENT ON COLUMN causal.daily_signals.stories IS 'Stories that first said something about it in time for that day''s close.';
COMMENT ON COLUMN causal.daily_signals.good IS 'Those with a cause that was good for it.';
COMMENT ON COLUMN causal.daily_signals.bad IS 'Those with a cause that was bad for it. A story can be both.';
COMMENT ON COLUMN causal.daily_signals.novel IS 'How many of the topics were not said of it in the 90 days before.';
COMMENT ON COLUMN causal.daily_signals.novel_topics IS 'Those topics.';
