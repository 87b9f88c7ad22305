-- Why did gold fall?
SELECT published_at, effect, cause, drivers, change_percent, copies
FROM causal.search('gold or bullion')
WHERE effect ~* '\m(gold|bullion)\M' AND metric = 'market_price' AND impact = 'down' AND role = 'drives' AND modality = 'actual'
ORDER BY published_at DESC NULLS LAST
LIMIT 50;
