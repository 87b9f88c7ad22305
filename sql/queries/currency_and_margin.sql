-- Did currency help or hurt a company's margin? `impact` counts an offset against the way that the margin moved.
SELECT period, published_at, CASE impact WHEN 'down' THEN 'hurt' ELSE 'helped' END AS answer, role, effect, cause
FROM causal.cause_effects
WHERE ticker = 'AAPL'  -- the company
    AND drivers @> '{currency}' AND (metric = 'margin' OR effect ILIKE '%margin%')
    AND modality = 'actual' AND impact IN ('up', 'down')
ORDER BY published_at DESC NULLS LAST, effect_start;
