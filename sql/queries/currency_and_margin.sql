-- Did currencies help or hurt companies' margins and profits? `impact` counts an offset against the way that they moved.
SELECT ticker, period, published_at, CASE impact WHEN 'down' THEN 'hurt' ELSE 'helped' END AS answer, role, effect, cause
FROM causal.cause_effects
WHERE ticker IS NOT NULL  -- or one company: ticker = 'AAPL'
    AND drivers @> '{currency}' AND (metric IN ('margin', 'profit') OR effect ILIKE '%margin%')
    AND modality = 'actual' AND impact IN ('up', 'down')
ORDER BY published_at DESC NULLS LAST, effect_start
LIMIT 50;
