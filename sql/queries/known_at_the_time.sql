-- For a back-test: what had been published about a company by a given moment?
SELECT published_at, metric, impact, topics, effect, cause
FROM causal.cause_effects_as_of('2019-01-03 14:30Z', 'published')  -- or 'seen', for what this system had by then
WHERE ticker = 'AAPL'  -- the company
    AND modality = 'actual' AND polarity IS NOT NULL
ORDER BY published_at DESC
LIMIT 20;
