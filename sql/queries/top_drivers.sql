-- Which broad drivers are said to move one company, and which way? `why` gives the specific causes.
SELECT driver, metric, impact, sum(stories) AS stories, max(week) AS latest_week
FROM causal.driver_trends
WHERE ticker = 'AAPL'  -- the company
    AND driver <> 'other' AND metric <> 'other'
GROUP BY driver, metric, impact
ORDER BY stories DESC, driver, metric, impact
LIMIT 20;
