-- Which causes rose furthest above their usual share of the news, and when?
SELECT week, topic, stories, usual, surprise
FROM causal.topic_trends
WHERE week > (SELECT max(published_at)::date - 182 FROM causal.cause_effects)  -- the period
    AND surprise > 0
ORDER BY surprise DESC, week, topic
LIMIT 20;
