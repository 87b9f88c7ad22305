-- Which causes are new, for companies that were already in the news in the 90 days before?
SELECT trade_date, ticker, novel_topics, stories, good, bad
FROM causal.daily_signals today
WHERE ticker IS NOT NULL AND novel > 0 AND good + bad > 0
    AND trade_date > (SELECT max(trade_date) - 365 FROM causal.signals WHERE entity LIKE 'company:%')  -- the period
    AND EXISTS (
        SELECT FROM causal.signals
        WHERE entity = today.entity AND topic IS NOT NULL AND trade_date BETWEEN today.trade_date - 90 AND today.trade_date - 1
    )
ORDER BY stories DESC, trade_date DESC, ticker
LIMIT 50;
