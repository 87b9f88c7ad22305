CREATE TABLE causal.cancellations (
    record_key text NOT NULL,
    cancelled_at timestamptz NOT NULL,
    first_seen_at timestamptz NOT NULL,
    file_id bigint NOT NULL REFERENCES causal.files ON DELETE CASCADE,
    PRIMARY KEY (record_key, cancelled_at)
);
CREATE INDEX ON causal.cancellations (file_id);
COMMENT ON TABLE causal.cancellations IS 'Providers'' notices that an item is cancelled or withheld. Its earlier texts stay, and are not shown.';
COMMENT ON COLUMN causal.cancellations.record_key IS 'That of the item''s documents, which may be loaded later or never.';
COMMENT ON COLUMN causal.cancellations.cancelled_at IS 'When the notice was issued, else when it was seen.';
COMMENT ON COLUMN causal.cancellations.first_seen_at IS 'When this system received the notice.';
COMMENT ON COLUMN causal.cancellations.file_id IS 'The reading of the file that first held it.';

CREATE INDEX ON causal.documents (identity, revision);
