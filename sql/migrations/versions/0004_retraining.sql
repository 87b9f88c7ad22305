CREATE TABLE causal.retrainings (
    retraining_id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    part text NOT NULL CHECK (part IN ('classifier', 'extractor')),
    snapshot text NOT NULL,
    sentences integer NOT NULL,
    active_version text NOT NULL REFERENCES causal.models,
    parent_version text NOT NULL REFERENCES causal.models,
    student_version text REFERENCES causal.models,
    report jsonb,
    outcome text CHECK (outcome IN ('promoted', 'rejected', 'superseded', 'registered', 'abandoned')),
    started_at timestamptz NOT NULL DEFAULT now(),
    finished_at timestamptz
);
COMMENT ON TABLE causal.retrainings IS 'One run of a retraining DAG that had something to learn.';
COMMENT ON COLUMN causal.retrainings.retraining_id IS 'Identifies the run.';
COMMENT ON COLUMN causal.retrainings.part IS 'classifier or extractor.';
COMMENT ON COLUMN causal.retrainings.snapshot IS 'SHA-256 of all the data that it could learn from.';
COMMENT ON COLUMN causal.retrainings.sentences IS 'How many sentences came from feedback and from the user''s files.';
COMMENT ON COLUMN causal.retrainings.active_version IS 'The model that was active when it began.';
COMMENT ON COLUMN causal.retrainings.parent_version IS 'The model that it trained further.';
COMMENT ON COLUMN causal.retrainings.student_version IS 'The model that it then distilled into. Null if there was none.';
COMMENT ON COLUMN causal.retrainings.report IS 'Each candidate''s scores beside its parent''s, with 95% intervals.';
COMMENT ON COLUMN causal.retrainings.outcome IS 'promoted, rejected, superseded, registered or abandoned. Null until it ends.';
COMMENT ON COLUMN causal.retrainings.started_at IS 'When the snapshot was taken.';
COMMENT ON COLUMN causal.retrainings.finished_at IS 'When the outcome was decided.';

CREATE TABLE causal.snapshot_sentences (
    retraining_id bigint NOT NULL REFERENCES causal.retrainings ON DELETE CASCADE,
    document_id bigint REFERENCES causal.documents ON DELETE CASCADE,
    line text NOT NULL
);
CREATE INDEX ON causal.snapshot_sentences (document_id);
COMMENT ON TABLE causal.snapshot_sentences IS 'The users'' labels as a run found them. Deleted when the run ends.';
COMMENT ON COLUMN causal.snapshot_sentences.retraining_id IS 'The run.';
COMMENT ON COLUMN causal.snapshot_sentences.document_id IS 'The document that was reviewed, so that a purge reaches this copy. Null for a file''s labels.';
COMMENT ON COLUMN causal.snapshot_sentences.line IS 'The sentence and its relations, as a line of a labels file.';
