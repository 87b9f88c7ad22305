CREATE OR REPLACE VIEW causal.topic_trends AS
WITH weeks AS NOT MATERIALIZED (
    SELECT week, stories, min(week) OVER earlier AS base_from, (sum(stories) OVER earlier)::float AS base_stories
    FROM causal.topic_counts
    WHERE topic IS NULL
    WINDOW earlier AS (ORDER BY week ROWS BETWEEN 26 PRECEDING AND 1 PRECEDING)
)
SELECT t.week, t.topic, t.stories, round(usual::numeric, 2)::float AS usual,
    -- The z-score of a difference between two rates. The 1 keeps a story or two from looking like much.
    coalesce(round(((t.stories - usual) / sqrt(1 + (t.stories + base.stories) * w.stories / base_stories))::numeric, 2), 0)::float
        AS surprise
FROM causal.topic_counts t
JOIN weeks w USING (week),
LATERAL (
    SELECT coalesce(sum(stories), 0) AS stories FROM causal.topic_counts
    WHERE topic = t.topic AND week >= w.base_from AND week < t.week
) base,
LATERAL (SELECT base.stories * w.stories / base_stories AS usual) scaled
WHERE t.topic IS NOT NULL;

COMMENT ON VIEW causal.topic_trends IS 'Dated stories that give a topic as an actual cause, against what earlier weeks would lead one to expect.';
COMMENT ON COLUMN causal.topic_trends.stories IS 'Distinct stories.';
COMMENT ON COLUMN causal.topic_trends.usual IS 'The week''s stories, times the topic''s share of those in the last 26 earlier weeks that had news. Null in the first week.';
COMMENT ON COLUMN causal.topic_trends.surprise IS 'How far stories is above usual, in standard deviations. Above 3 is seldom chance. 0 in the first week.';
