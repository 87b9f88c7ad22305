-- What explained the biggest share-price moves of the latest 30 days?
SELECT published_at, ticker, direction, change_percent, cause
FROM causal.cause_effects
WHERE metric = 'share_price' AND modality = 'actual' AND role = 'drives' AND ticker IS NOT NULL AND change_percent IS NOT NULL
    AND published_at > (SELECT max(published_at) - interval '30 days' FROM causal.cause_effects)
ORDER BY change_percent DESC, published_at
LIMIT 20;
