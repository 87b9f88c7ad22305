CREATE TABLE causal.applied_views (checksum text NOT NULL, package_version text NOT NULL);
COMMENT ON TABLE causal.applied_views IS 'One row, which says whose views and functions the warehouse has.';
COMMENT ON COLUMN causal.applied_views.checksum IS 'SHA-256 of the files that define them.';
COMMENT ON COLUMN causal.applied_views.package_version IS 'The version of causal-etl that applied them.';

CREATE TABLE causal.outdated_documents (document_id bigint PRIMARY KEY REFERENCES causal.documents ON DELETE CASCADE);
COMMENT ON TABLE causal.outdated_documents IS 'Revisions whose stories and statements an upgrade has yet to work out again.';
COMMENT ON COLUMN causal.outdated_documents.document_id IS 'The revision.';

ALTER TABLE causal.runs ADD COLUMN mode text CHECK (mode IN ('daily', 'hourly', 'range', 'manual', 'replay'));
UPDATE causal.runs SET mode = CASE
    WHEN day IS NOT NULL THEN 'daily'
    WHEN dag_id = 'replay' THEN 'replay'
    ELSE 'hourly'
END;
ALTER TABLE causal.runs ALTER mode SET NOT NULL;
COMMENT ON COLUMN causal.runs.mode IS 'daily, hourly, range (many days), manual (causal-etl run) or replay.';

CREATE TABLE causal.ranges (
    run_id bigint PRIMARY KEY REFERENCES causal.runs ON DELETE CASCADE,
    first_day date NOT NULL,
    last_day date NOT NULL CHECK (last_day >= first_day),
    planned_at timestamptz
);
COMMENT ON TABLE causal.ranges IS 'The days that each run of causal_news_range covers.';
COMMENT ON COLUMN causal.ranges.run_id IS 'The run.';
COMMENT ON COLUMN causal.ranges.first_day IS 'Its first UTC day.';
COMMENT ON COLUMN causal.ranges.last_day IS 'Its last UTC day, which is included.';
COMMENT ON COLUMN causal.ranges.planned_at IS 'When it began to extract. Null while it is still taking in.';

CREATE TABLE causal.range_days (
    run_id bigint REFERENCES causal.ranges ON DELETE CASCADE,
    source text,
    day date,
    state text NOT NULL CHECK (state IN ('success', 'failed')),
    message text,
    reported boolean NOT NULL DEFAULT false,
    PRIMARY KEY (run_id, source, day)
);
COMMENT ON TABLE causal.range_days IS 'How each source fared on each day of a range. A day with no row is still to come.';
COMMENT ON COLUMN causal.range_days.run_id IS 'The run.';
COMMENT ON COLUMN causal.range_days.source IS 'The source''s name.';
COMMENT ON COLUMN causal.range_days.day IS 'The UTC day.';
COMMENT ON COLUMN causal.range_days.state IS 'success or failed.';
COMMENT ON COLUMN causal.range_days.message IS 'Why the day failed, or a note on it.';
COMMENT ON COLUMN causal.range_days.reported IS 'True once the task has ended with this outcome, so that its next try takes a failed day again.';
