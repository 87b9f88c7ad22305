-- Five years of made-up news in order of arrival, five relations to a document. Companies, drivers and words are
-- skewed as real ones are. The rows behind the views are written directly, which is far quicker than the hooks.
SELECT setseed(0);
SET session_replication_role = replica;  -- no foreign key checks

INSERT INTO causal.models VALUES ('made-up', 'made-up', '', '', '{}');
INSERT INTO causal.activations (model_version, reason) VALUES ('made-up', 'benchmark');
INSERT INTO causal.runs (dag_id, airflow_run_id, mode) VALUES ('benchmark', 'benchmark', 'manual');
INSERT INTO causal.files (run_id, source, origin, fingerprint, name, options, raw_hash, rolling)
VALUES (1, 'wire', '', '', '', '{}', '', false);

CREATE FUNCTION pg_temp.skewed(choices integer) RETURNS integer LANGUAGE sql
    RETURN 1 + floor(choices * random() ^ 2);
CREATE FUNCTION pg_temp.words() RETURNS text LANGUAGE sql
    RETURN 'w' || pg_temp.skewed(300) || ' of w' || pg_temp.skewed(3000) || ' in the w' || pg_temp.skewed(30000);

INSERT INTO causal.documents (
    identity, text_hash, external_id, source, file_id, position, run_id, text, title, url,
    published_at, published_precision, first_seen_at, tickers, sections
)
SELECT md5(n::text), '', n, 'wire', 1, '', 1, 'Not read by the views.', pg_temp.words(), 'https://example.com/' || n,
    at, 'time', at, CASE WHEN random() < 0.55 THEN ARRAY['T' || pg_temp.skewed(5000)] ELSE '{}' END, '[]'
FROM generate_series(1, :documents) AS n,
    LATERAL (SELECT timestamptz '2020-01-01Z' + interval '1826 days' * (n::float / :documents) AS at) published;

INSERT INTO causal.extractions (document_id, model_version, run_id, extracted_at)
SELECT document_id, 'made-up', 1, first_seen_at FROM causal.documents ORDER BY document_id;

INSERT INTO causal.story_members SELECT document_id, left(identity, 16) FROM causal.documents;

INSERT INTO causal.relations (
    extraction_id, kind, cause, effect, cause_start, cause_end, effect_start, effect_end, quote_start, quote_end,
    modality, role, direction, metric, drivers, confidence, repeats_stated
)
SELECT extraction_id, CASE WHEN random() < 0.85 THEN 'stated' ELSE 'quantified' END, cause, effect,
    100, 100 + length(cause), 0, length(effect), 0, 200,
    CASE WHEN random() < 0.7 THEN 'actual' ELSE 'forecast' END, 'drives', (ARRAY['down', 'up', 'none'])[pg_temp.skewed(3)],
    (CAST(:metrics AS text[]))[pg_temp.skewed(13)],
    (ARRAY[(CAST(:drivers AS text[]))[pg_temp.skewed(19)], (CAST(:drivers AS text[]))[pg_temp.skewed(19)]])[1:1 + (random() < 0.25)::int],
    random(), false
FROM (
    SELECT extraction_id, 'sales of ' || pg_temp.words() || ' fell' AS effect,
        CASE WHEN random() < 0.01 THEN 'tariffs on ' WHEN random() < 0.001 THEN 'the port strike and ' ELSE '' END
            || pg_temp.words() AS cause
    FROM causal.extractions, generate_series(1, 5) ORDER BY extraction_id
) made_up;

INSERT INTO causal.statements (
    extraction_id, document_id, relation_id, published_at, story_id, ticker, company, title, quote, previous_sentence,
    kind, cause, effect, cause_start, cause_end, effect_start, effect_end, quote_start, quote_end,
    modality, role, direction, metric, drivers, confidence
)
SELECT extraction_id, document_id, relation_id, published_at, left(identity, 16), tickers[1], tickers[1], title,
    effect || ', as they had before, because of ' || cause || ', and there will be more of the same',
    repeat('The sentence before it. ', 6),
    kind, cause, effect, cause_start, cause_end, effect_start, effect_end, quote_start, quote_end,
    modality, role, direction, metric, drivers, confidence
FROM causal.relations JOIN causal.extractions USING (extraction_id) JOIN causal.documents USING (document_id)
ORDER BY extraction_id;

RESET session_replication_role;  -- its trigger fills driver_counts

INSERT INTO causal.story_drivers
SELECT DISTINCT ON (document_id, driver, metric, impact)
    statement_id, date_trunc('week', published_at AT TIME ZONE 'UTC'), ticker, driver, metric, impact
FROM causal.statements, unnest(drivers) AS driver
WHERE kind = 'stated' AND modality = 'actual';
