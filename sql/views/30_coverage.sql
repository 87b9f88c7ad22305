CREATE OR REPLACE VIEW causal.outstanding_quarantine AS
SELECT coalesce(d.day, f.day, (q.quarantined_at AT TIME ZONE 'UTC')::date) AS day, q.*
FROM causal.quarantine q
JOIN causal.files f USING (file_id)
LEFT JOIN causal.documents d USING (document_id)
WHERE q.superseded_at IS NULL;

COMMENT ON VIEW causal.outstanding_quarantine IS 'What waits in the quarantine to be replayed.';
COMMENT ON COLUMN causal.outstanding_quarantine.day IS 'Its document''s day, else the day that its file was fetched for, else the UTC day it was set aside.';

CREATE OR REPLACE VIEW causal.coverage AS
WITH latest AS NOT MATERIALIZED (
    SELECT d.day, d.source, d.document_id
    FROM causal.documents d
    WHERE NOT EXISTS (SELECT FROM causal.documents newer WHERE newer.identity = d.identity AND newer.revision > d.revision)
),
active AS (
    SELECT model_version FROM causal.activations ORDER BY activation_id DESC LIMIT 1
),
parts AS (
    SELECT day, source, count(*) AS documents, count(e.document_id) AS extracted, count(q.document_id) AS quarantined,
        NULL AS model_version, NULL::bigint AS done, NULL AS intake, 0::bigint AS set_aside
    FROM latest
    LEFT JOIN causal.extractions e ON e.document_id = latest.document_id AND e.model_version = (TABLE active)
    LEFT JOIN (SELECT DISTINCT document_id FROM causal.quarantine WHERE stage = 'model') q
        ON q.document_id = latest.document_id AND e.document_id IS NULL
    GROUP BY day, source
    UNION ALL
    SELECT day, source, 0, 0, 0, model_version, count(*), NULL, 0
    FROM latest JOIN causal.extractions USING (document_id)
    GROUP BY day, source, model_version
    UNION ALL
    (
        SELECT DISTINCT ON (day, source) day, source, 0, 0, 0, NULL, NULL, state, 0
        FROM (
            SELECT day, source, i.state, started_at FROM causal.runs JOIN causal.intakes i USING (run_id)
            WHERE day IS NOT NULL
            UNION ALL
            SELECT d.day, source, d.state, started_at FROM causal.runs JOIN causal.range_days d USING (run_id)
        ) taken
        ORDER BY day, source, started_at DESC
    )
    UNION ALL
    SELECT day, source, 0, 0, 0, NULL, NULL, NULL, count(*) FROM causal.outstanding_quarantine GROUP BY day, source
)
SELECT
    day,
    source,
    sum(documents)::bigint AS documents,
    sum(extracted)::bigint AS extracted,
    sum(documents - extracted - quarantined)::bigint AS pending,
    sum(quarantined)::bigint AS quarantined,
    coalesce(jsonb_object_agg(model_version, done) FILTER (WHERE done > 0), '{}') AS by_model,
    max(intake) AS intake,
    sum(set_aside)::bigint AS set_aside
FROM parts
GROUP BY day, source;

COMMENT ON VIEW causal.coverage IS 'Documents by day and source. A quiet day has a row with none; a day never taken in has no row.';
COMMENT ON COLUMN causal.coverage.source IS 'The source''s name.';
COMMENT ON COLUMN causal.coverage.documents IS 'Documents, each counted at its latest revision.';
COMMENT ON COLUMN causal.coverage.extracted IS 'Those that the active model has done.';
COMMENT ON COLUMN causal.coverage.pending IS 'Those that a backfill of the day would extract.';
COMMENT ON COLUMN causal.coverage.quarantined IS 'Those that a model failed on, which wait to be replayed.';
COMMENT ON COLUMN causal.coverage.by_model IS 'How many each model has done, by model version.';
COMMENT ON COLUMN causal.coverage.intake IS 'How the day''s last daily or range run fared with the source: running, success or failed. Null if none ran.';
COMMENT ON COLUMN causal.coverage.set_aside IS 'All that waits in the quarantine for the day: bad records, which never became documents, and what a model failed on.';
