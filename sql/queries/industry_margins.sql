-- What hurt an industry's margins in the latest quarter and the one before?
SELECT driver, count(DISTINCT story_id) AS stories, array_agg(DISTINCT coalesce(ticker, company)) AS companies, min(cause) AS example
FROM causal.cause_effects, unnest(drivers) AS driver
WHERE sic BETWEEN 5200 AND 5999  -- retail trade
    AND metric = 'margin' AND impact = 'down' AND modality = 'actual'
    AND published_at >= (SELECT date_trunc('quarter', max(published_at), 'UTC') - interval '3 months' FROM causal.cause_effects)
GROUP BY driver
ORDER BY stories DESC, driver;
