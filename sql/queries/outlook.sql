-- What is expected to move a company next?
SELECT published_at, metric, polarity, topics, effect, coalesce(cause_refers_to, cause) AS cause
FROM causal.cause_effects
WHERE ticker = 'AAPL'  -- the company
    AND modality = 'forecast' AND polarity IS NOT NULL AND metric <> 'other'
ORDER BY published_at DESC NULLS LAST
LIMIT 20;
