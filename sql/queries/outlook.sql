-- What is expected to move a company next?
SELECT published_at, metric, impact, effect, cause
FROM causal.cause_effects
WHERE ticker = 'AAPL'  -- the company
    AND modality = 'forecast'
ORDER BY published_at DESC NULLS LAST
LIMIT 20;
