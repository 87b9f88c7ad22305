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
