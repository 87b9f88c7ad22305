-- What could go wrong for a company, by its filings' risk factors and by the news?
SELECT topic AS risk, count(DISTINCT story_id) AS stories, max(period) AS latest_filing,
    (array_agg(quote ORDER BY confidence DESC))[1] AS example
FROM causal.cause_effects JOIN causal.topics ON topic = ANY (topics)
WHERE ticker = 'AAPL'  -- the company
    AND (section = 'Risk factors' AND modality <> 'negated' OR modality IN ('hypothetical', 'forecast') AND polarity = 'bad')
GROUP BY risk, driver
ORDER BY stories DESC, driver IS NULL, max(confidence) DESC, risk;
