-- Which companies and industries does a cause reach at second hand, and is that good or bad for them?
SELECT path, polarity, stories, quotes
FROM causal.exposures('topic:trade war', 2)  -- the topic or entity, and how many links to follow
WHERE cardinality(path) > 2 AND polarity IS NOT NULL AND entity SIMILAR TO '(company|sector):%'
LIMIT 20;
