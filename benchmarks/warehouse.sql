-- Five years of made-up news in order of arrival, five relations to a document. Entities, topics, drivers and words
-- are skewed as real ones are. The statements are written directly, which is far quicker than deriving them.
SELECT setseed(0);
SET session_replication_role = replica;  -- no foreign key checks, and no triggers but these
ALTER TABLE causal.story_drivers ENABLE ALWAYS TRIGGER count_in;
ALTER TABLE causal.story_topics ENABLE ALWAYS TRIGGER count_in;

INSERT INTO causal.models VALUES ('made-up', 'made-up', '', '', '{}');
INSERT INTO causal.activations (model_version, reason) VALUES ('made-up', 'benchmark');
INSERT INTO causal.runs (dag_id, airflow_run_id, mode) VALUES ('benchmark', 'benchmark', 'manual');
INSERT INTO causal.files (run_id, source, origin, fingerprint, name, options, raw_hash, rolling)
VALUES (1, 'wire', '', '', '', '{}', '', false);

CREATE FUNCTION pg_temp.skewed(choices integer) RETURNS integer LANGUAGE sql
    RETURN 1 + floor(choices * random() ^ 2);
CREATE FUNCTION pg_temp.thing() RETURNS text LANGUAGE sql
    RETURN 'commodity:c' || floor(300 ^ random());
CREATE FUNCTION pg_temp.topic() RETURNS text LANGUAGE sql
    RETURN 'topic ' || (1 + floor(50000 * random() ^ 3));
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

INSERT INTO causal.names (id, type, name, ticker)
SELECT 'company:T' || n, 'company', 'T' || n, 'T' || n FROM generate_series(1, 5000) AS n
UNION ALL SELECT 'commodity:c' || n, 'commodity', 'c' || n, NULL FROM generate_series(1, 300) AS n
UNION ALL SELECT 'topic:topic ' || n, 'topic', 'topic ' || n, NULL FROM generate_series(1, 50000) AS n;

INSERT INTO causal.statements (
    extraction_id, document_id, relation_id, published_at, story_id, ticker, company, title, quote, previous_sentence, words,
    kind, cause, effect, cause_start, cause_end, effect_start, effect_end, quote_start, quote_end,
    modality, role, direction, metric, drivers, confidence,
    subject, effect_entities, cause_entities, topics, polarity, subject_direction, cause_direction
)
SELECT extraction_id, document_id, row_number() OVER (), published_at, left(identity, 16), ticker, ticker, title, quote,
    repeat('The sentence before it. ', 6), to_tsvector('english', quote || ' a a a ' || title),
    CASE WHEN random() < 0.85 THEN 'stated' ELSE 'quantified' END, cause, effect,
    100, 100 + length(cause), 0, length(effect), 0, 200,
    CASE WHEN random() < 0.7 THEN 'actual' ELSE 'forecast' END, 'drives', direction,
    (CAST(:metrics AS text[]))[pg_temp.skewed(13)],
    (ARRAY[(CAST(:drivers AS text[]))[pg_temp.skewed(19)], (CAST(:drivers AS text[]))[pg_temp.skewed(19)]])[1:1 + (random() < 0.25)::int],
    random(), subject, array_remove(ARRAY[subject], NULL),
    CASE WHEN random() < 0.3 THEN ARRAY[pg_temp.thing()] WHEN random() < 0.3 THEN ARRAY['company:T' || pg_temp.skewed(5000)] ELSE '{}' END,
    CASE WHEN random() < 0.45 THEN ARRAY[pg_temp.topic()] WHEN random() < 0.25 THEN ARRAY[pg_temp.topic(), pg_temp.topic()] ELSE '{}' END,
    CASE direction WHEN 'up' THEN 'good' WHEN 'down' THEN 'bad' END, nullif(direction, 'none'),
    (ARRAY['down', 'up'])[pg_temp.skewed(4)]
FROM (
    SELECT extraction_id, document_id, published_at, identity, title, tickers[1] AS ticker,
        coalesce('company:' || tickers[1], CASE WHEN random() < 0.5 THEN pg_temp.thing() END) AS subject,
        (ARRAY['down', 'up', 'none'])[pg_temp.skewed(3)] AS direction,
        'sales of ' || pg_temp.words() || ' fell' AS effect,
        CASE WHEN random() < 0.01 THEN 'tariffs on ' WHEN random() < 0.001 THEN 'the port strike and ' ELSE '' END
            || pg_temp.words() AS cause
    FROM (SELECT * FROM causal.extractions JOIN causal.documents USING (document_id) ORDER BY extraction_id) extracted,
        generate_series(1, 5)
) made_up,
LATERAL (SELECT effect || ', as they had before, because of ' || cause || ', and there will be more of the same' AS quote) said;
