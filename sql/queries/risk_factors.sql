-- What do a company's risk factors say could go wrong, by driver?
SELECT period, driver, count(*) AS risks, (array_agg(quote ORDER BY confidence DESC))[1] AS example
FROM causal.cause_effects, unnest(drivers) AS driver
WHERE ticker = 'AAPL'  -- the company
    AND section = 'Risk factors' AND modality <> 'negated'
GROUP BY period, driver
ORDER BY period DESC NULLS LAST, risks DESC, driver;
