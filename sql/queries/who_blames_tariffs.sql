-- Whom have tariffs and the trade war already hurt?
SELECT e.name, e.ticker, count(DISTINCT story_id) AS stories, (array_agg(quote ORDER BY confidence DESC))[1] AS quote
FROM causal.cause_effects JOIN causal.entities e ON entity = subject
WHERE topics && '{tariffs, trade war}'  -- the topics
    AND polarity = 'bad' AND modality = 'actual'
GROUP BY entity, e.name, e.ticker
ORDER BY stories DESC, e.name;
