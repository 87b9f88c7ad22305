CREATE OR REPLACE VIEW causal.driver_trends AS
SELECT week, ticker, driver, metric, impact, stories FROM causal.driver_counts;

COMMENT ON VIEW causal.driver_trends IS 'Dated stories that state an actual cause. Forecasts, risks and denials never count.';
