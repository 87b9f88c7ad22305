-- Why did gold fall?
SELECT topic, stories, first_published_at, quote, url
FROM causal.why('commodity:gold')  -- the entity, and optionally the first and last days
WHERE metric = 'market_price' AND impact = 'down';
