-- Who blames tariffs for harm already done?
SELECT ticker, company, count(DISTINCT story_id) AS stories, (array_agg(quote ORDER BY published_at DESC NULLS LAST))[1] AS latest
FROM causal.search('tariff')
WHERE cause ILIKE '%tariff%' AND modality = 'actual' AND coalesce(ticker, company) IS NOT NULL
    AND impact = CASE WHEN metric IN ('cost', 'tax') THEN 'up' ELSE 'down' END
GROUP BY ticker, company
ORDER BY stories DESC, ticker;
