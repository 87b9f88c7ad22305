CREATE VIEW causal.driver_trends AS
SELECT week, ticker, driver, metric, impact, count(*) AS stories
FROM causal.story_drivers
GROUP BY week, ticker, driver, metric, impact;

COMMENT ON VIEW causal.driver_trends IS 'Dated stories that state an actual cause. Forecasts, risks and denials never count.';
COMMENT ON COLUMN causal.driver_trends.stories IS 'Distinct stories. A sum over rows counts a story once for each row it is in.';
