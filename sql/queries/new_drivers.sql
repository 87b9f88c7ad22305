-- Which drivers are new this quarter, for companies that were also covered in the four quarters before?
WITH asked AS (
    SELECT date_trunc('quarter', max(published_at), 'UTC') AS quarter  -- the latest quarter; or give its first day
    FROM causal.cause_effects
),
cited AS (
    SELECT ticker, driver, story_id, published_at >= quarter AS this_quarter,
        bool_or(published_at < quarter) OVER (PARTITION BY ticker) AS covered_before
    FROM causal.cause_effects, unnest(drivers) AS driver, asked
    WHERE published_at >= quarter - interval '1 year' AND published_at < quarter + interval '3 months'
        AND ticker IS NOT NULL AND kind = 'stated' AND modality = 'actual'
)
SELECT ticker, driver, count(DISTINCT story_id) AS stories
FROM cited
WHERE covered_before
GROUP BY ticker, driver
HAVING bool_and(this_quarter)
ORDER BY stories DESC, ticker, driver;
