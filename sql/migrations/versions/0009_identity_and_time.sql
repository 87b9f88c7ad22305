ALTER TABLE causal.documents
    ADD COLUMN record_key text, ADD COLUMN dropped_at timestamptz, ADD COLUMN zone_assumed boolean NOT NULL DEFAULT false;
COMMENT ON COLUMN causal.documents.record_key IS 'A hash of its global id, else of its file and its id or text. Texts with one key may be revisions.';
COMMENT ON COLUMN causal.documents.dropped_at IS 'When its file was first seen without it. That alone does not hide it.';
COMMENT ON COLUMN causal.documents.zone_assumed IS 'True if a time of its came with no zone, and is stored as if in UTC.';
COMMENT ON COLUMN causal.documents.identity IS 'Shared by the revisions of one document.';
COMMENT ON COLUMN causal.documents.revision IS 'From 1, by update time, else by publication, else by when it was seen.';
COMMENT ON COLUMN causal.documents.first_updated_at IS 'When this text was first public, if that is known. Else back-tests go by when it was seen.';

-- A midnight is how vendors write a day: UTC's in any file, and New York's where a file has no other time.
WITH local_days AS (
    SELECT file_id FROM causal.documents WHERE published_at IS NOT NULL GROUP BY file_id
    HAVING count(*) > 1 AND bool_and(CAST(published_at AT TIME ZONE 'America/New_York' AS time) = '00:00')
)
UPDATE causal.documents SET published_precision = 'day', published_at = date_trunc('day', published_at, 'UTC')
WHERE published_precision = 'time'
    AND (published_at = date_trunc('day', published_at, 'UTC') OR file_id IN (TABLE local_days));

UPDATE causal.documents d SET
    record_key = CASE WHEN global_id IS NULL THEN left(identity, 32) ELSE
        left(encode(sha256(convert_to(regexp_replace(global_id, '#[0-9a-f]{16}$', ''), 'UTF8')), 'hex'), 32)
    END,
    dropped_at = CASE WHEN d.revision < latest THEN now() END,
    -- A text that changed while its update time stood still is known only from when it was seen.
    first_updated_at = CASE WHEN NOT came_later THEN first_updated_at END
FROM (
    SELECT document_id, max(revision) OVER (PARTITION BY identity) AS latest,
        first_seen_at > min(first_seen_at) OVER (PARTITION BY identity, updated_at) AS came_later
    FROM causal.documents
) revisions
WHERE revisions.document_id = d.document_id;

CREATE INDEX ON causal.documents (record_key, text_hash);
CREATE INDEX ON causal.documents (record_key, coalesce(published_at, 'infinity'), document_id);
CREATE INDEX ON causal.documents (identity, first_seen_at, revision);

TRUNCATE causal.story_bands;
ALTER TABLE causal.story_bands
    ADD COLUMN published_at timestamptz NOT NULL,
    DROP CONSTRAINT story_bands_pkey, ADD PRIMARY KEY (band, published_at, document_id);
COMMENT ON COLUMN causal.story_bands.band IS 'A hash of one part of the text''s MinHash sketch, or of the text, its headline or its URL.';
COMMENT ON COLUMN causal.story_bands.published_at IS 'The revision''s, or infinity if it has none.';
ALTER TABLE causal.story_members ADD COLUMN pending boolean NOT NULL DEFAULT false;
CREATE INDEX ON causal.story_members (document_id) WHERE pending;
COMMENT ON COLUMN causal.story_members.pending IS 'True from its loading until its copies have been looked for.';

CREATE TABLE causal.unread_fields (
    run_id bigint NOT NULL REFERENCES causal.runs ON DELETE CASCADE,
    file_id bigint NOT NULL REFERENCES causal.files ON DELETE CASCADE,
    field text NOT NULL,
    detail text NOT NULL
);
CREATE INDEX ON causal.unread_fields (run_id);
COMMENT ON TABLE causal.unread_fields IS 'The fields and parts of files that seemed to matter, and that no document holds.';
COMMENT ON COLUMN causal.unread_fields.run_id IS 'The run.';
COMMENT ON COLUMN causal.unread_fields.file_id IS 'The reading of the file.';
COMMENT ON COLUMN causal.unread_fields.field IS 'Its name in the file.';
COMMENT ON COLUMN causal.unread_fields.detail IS 'What it seems to hold, and how to have it read.';

ALTER TABLE causal.runs ADD COLUMN undated bigint NOT NULL DEFAULT 0;
COMMENT ON COLUMN causal.runs.undated IS 'Those of its new documents that have no publication date.';
UPDATE causal.runs r SET undated = counted.undated
FROM (SELECT run_id, count(*) AS undated FROM causal.documents WHERE published_at IS NULL GROUP BY run_id) counted
WHERE counted.run_id = r.run_id AND counted.undated <= r.new;

INSERT INTO causal.outdated_documents SELECT document_id FROM causal.documents
ON CONFLICT (document_id) DO UPDATE SET regroup = true;
