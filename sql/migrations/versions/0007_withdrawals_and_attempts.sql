CREATE SEQUENCE causal.feedback_actions;
ALTER TABLE causal.feedback ADD COLUMN action_id bigint, ADD COLUMN spared jsonb;

-- Rows that one action wrote follow each other closely: the rights before a reviewed, or a fix onto another sentence.
WITH pairs AS (
    SELECT *, lead(verdict) OVER later AS next_verdict, lead(sentence) OVER later = sentence AS same_sentence,
        lead(judged = jsonb_build_array(label -> 'cause', label -> 'effect')) OVER later AS next_keeps_spans,
        lead(created_at) OVER later - created_at < interval '2 seconds' AS soon
    FROM causal.feedback WINDOW later AS (PARTITION BY document_id, author ORDER BY feedback_id)
), ends AS (
    SELECT feedback_id, document_id, author, verdict,
        CASE verdict
            WHEN 'right' THEN soon AND same_sentence AND next_verdict IN ('right', 'reviewed')
            WHEN 'wrong' THEN soon AND NOT same_sentence AND next_verdict = 'fixed' AND next_keeps_spans
        END IS NOT TRUE AS is_last
    FROM pairs
), grouped AS (
    SELECT feedback_id,
        min(feedback_id) FILTER (WHERE is_last) OVER (PARTITION BY document_id, author ORDER BY feedback_id DESC) AS last_id
    FROM ends
)
UPDATE causal.feedback f
SET action_id = CASE WHEN last.verdict IN ('reviewed', 'fixed') THEN last.feedback_id ELSE f.feedback_id END
FROM grouped JOIN ends last ON last.feedback_id = grouped.last_id
WHERE grouped.feedback_id = f.feedback_id;

SELECT setval('causal.feedback_actions', max(action_id)) FROM causal.feedback;
ALTER TABLE causal.feedback ALTER action_id SET NOT NULL, ALTER action_id SET DEFAULT nextval('causal.feedback_actions');
CREATE INDEX ON causal.feedback (action_id);
COMMENT ON COLUMN causal.feedback.action_id IS 'Shared by the rows that one action wrote. They are withdrawn together.';
COMMENT ON COLUMN causal.feedback.spared IS 'The model''s other relations that overlap this one and were not judged, each in the form of judged.';

CREATE TABLE causal.withdrawn_feedback (
    LIKE causal.feedback INCLUDING COMMENTS,
    withdrawn_by text NOT NULL,
    withdrawn_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (feedback_id),
    FOREIGN KEY (document_id) REFERENCES causal.documents ON DELETE CASCADE
);
CREATE INDEX ON causal.withdrawn_feedback (document_id);
COMMENT ON TABLE causal.withdrawn_feedback IS 'Verdicts that were taken back. They change nothing.';
COMMENT ON COLUMN causal.withdrawn_feedback.withdrawn_by IS 'Who took it back.';
COMMENT ON COLUMN causal.withdrawn_feedback.withdrawn_at IS 'When.';

CREATE TABLE causal.run_attempts (
    run_id bigint NOT NULL REFERENCES causal.runs ON DELETE CASCADE,
    started_at timestamptz NOT NULL,
    run jsonb NOT NULL,
    PRIMARY KEY (run_id, started_at)
);
COMMENT ON TABLE causal.run_attempts IS 'What a run had done each time that it was cleared or reprocessed.';
COMMENT ON COLUMN causal.run_attempts.run_id IS 'The run.';
COMMENT ON COLUMN causal.run_attempts.started_at IS 'When the attempt started.';
COMMENT ON COLUMN causal.run_attempts.run IS 'Its row of runs, as it then stood.';

CREATE INDEX ON causal.extractions (run_id);

ALTER TABLE causal.files ADD COLUMN day date;
UPDATE causal.files f SET day = r.day FROM causal.runs r WHERE r.run_id = f.run_id AND r.day IS NOT NULL;
COMMENT ON COLUMN causal.files.day IS 'The UTC day that it was fetched for. Null if it was fetched for being new.';
