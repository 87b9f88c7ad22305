-- For a back-test: what had been published about a company by a given moment?
SELECT published_at, metric, impact, effect, cause
FROM causal.cause_effects_as_of('2024-11-01 13:30Z', 'published')  -- or 'seen', for what this system had by then
WHERE ticker = 'AAPL'  -- the company
    AND modality = 'actual'
ORDER BY published_at DESC
LIMIT 20;
