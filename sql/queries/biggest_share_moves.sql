-- What explained the biggest one-day moves in companies' shares, in the latest year that has any?
WITH moves AS NOT MATERIALIZED (
    SELECT * FROM causal.cause_effects
    WHERE metric = 'share_price' AND horizon = 'day' AND modality = 'actual' AND role = 'drives'
        AND ticker IS NOT NULL AND change_percent IS NOT NULL
)
SELECT * FROM (
    SELECT DISTINCT ON (published_at::date, ticker)
        published_at, ticker, direction, change_percent, topics, coalesce(cause_refers_to, cause) AS cause
    FROM moves
    WHERE published_at > (SELECT max(published_at) - interval '1 year' FROM moves)  -- the period
    ORDER BY published_at::date, ticker, confidence DESC
) surest
ORDER BY change_percent DESC, published_at
LIMIT 20;
