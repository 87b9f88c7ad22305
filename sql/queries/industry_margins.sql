-- What squeezed an industry's margins, by cutting its profits or raising its costs?
SELECT topic, count(DISTINCT story_id) AS stories, max(published_at)::date AS latest,
    array_agg(DISTINCT coalesce(e.ticker, e.name)) AS said_of, (array_agg(quote ORDER BY confidence DESC))[1] AS example
FROM causal.entities e JOIN causal.cause_effects ON subject = entity, unnest(topics) AS topic
WHERE 'sector:retail' IN (entity, sector)  -- the industry as a whole, and its companies
    AND metric IN ('margin', 'profit', 'cost') AND polarity = 'bad' AND modality = 'actual'
GROUP BY topic
ORDER BY stories DESC, latest DESC, topic
LIMIT 20;
