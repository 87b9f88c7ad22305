CREATE TABLE causal.purges (
    purge_id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind text NOT NULL CHECK (kind IN ('publisher', 'source', 'url')),
    value text NOT NULL,
    purged_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (kind, value)
);
COMMENT ON TABLE causal.purges IS 'The publishers, sources and URLs that were purged, and are kept out.';
COMMENT ON COLUMN causal.purges.purge_id IS 'Identifies the purge.';
COMMENT ON COLUMN causal.purges.kind IS 'publisher, source or url.';
COMMENT ON COLUMN causal.purges.value IS 'Which one, in the form that it is compared in.';
COMMENT ON COLUMN causal.purges.purged_at IS 'When it was first purged.';

CREATE TABLE causal.purged_documents (
    mark text,
    purge_id bigint REFERENCES causal.purges ON DELETE CASCADE,
    PRIMARY KEY (mark, purge_id)
);
COMMENT ON TABLE causal.purged_documents IS 'Keeps a purged document out even when a copy does not name its publisher.';
COMMENT ON COLUMN causal.purged_documents.mark IS 'A hash that identifies the document.';
COMMENT ON COLUMN causal.purged_documents.purge_id IS 'The purge that removed it.';

ALTER TABLE causal.files ADD COLUMN purged_at timestamptz;
COMMENT ON COLUMN causal.files.purged_at IS 'When a purge replaced its bytes with the records that remain. Null if never.';

CREATE TABLE causal.freshness_alerts (
    source text,
    quiet_since timestamptz,
    alerted_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (source, quiet_since)
);
COMMENT ON TABLE causal.freshness_alerts IS 'One row for each time that a source went quiet past its limit.';
COMMENT ON COLUMN causal.freshness_alerts.source IS 'The source''s name.';
COMMENT ON COLUMN causal.freshness_alerts.quiet_since IS 'When it last gave a new document, else when it was first run.';
COMMENT ON COLUMN causal.freshness_alerts.alerted_at IS 'When the alert was raised.';
