-- Left joins on keys cost nothing in a query that uses none of their columns.
CREATE OR REPLACE VIEW causal.statement_details AS
SELECT
    s.published_at, s.ticker, s.company, s.cause, s.effect, s.signal,
    s.kind, s.modality, s.role, s.direction, s.impact, s.metric, s.drivers, s.confidence, s.verdict,
    s.change_value, s.change_unit, s.change_scale, s.change_percent, s.level_value, s.level_unit, s.level_scale,
    s.quote, s.previous_sentence, s.title, d.url, d.source, d.publisher, s.story_id, s.copies, s.cik,
    coalesce(s.sic, (
        SELECT filing.sic FROM causal.documents filing
        WHERE filing.cik = s.cik AND filing.sic IS NOT NULL AND filing.published_at IS NOT NULL
        ORDER BY filing.published_at DESC, filing.sic LIMIT 1
    )) AS sic,
    d.form, d.period, s.section, s.heading,
    d.published_precision, d.first_seen_at, e.extracted_at, e.model_version,
    d.external_id AS document, s.document_id, s.relation_id, s.statement_id,
    s.cause_start, s.cause_end, s.effect_start, s.effect_end, s.signal_start, s.signal_end, s.quote_start, s.quote_end,
    d.identity, s.extraction_id, s.repeats, s.shown, s.verdict_at, s.overridden_at, s.words,
    s.subject, s.cause_entities, s.effect_entities, s.topics, s.cause_refers_to, s.effect_refers_to, s.horizon, s.polarity, s.event
FROM causal.statements s
LEFT JOIN causal.documents d ON d.document_id = s.document_id
LEFT JOIN causal.extractions e ON e.extraction_id = s.extraction_id;

COMMENT ON VIEW causal.statement_details IS 'Every statement, shown or not. Query cause_effects instead.';
COMMENT ON COLUMN causal.statement_details.document IS 'The document''s id as in its file.';
COMMENT ON COLUMN causal.statement_details.extracted_at IS 'When the model''s results were loaded.';
COMMENT ON COLUMN causal.statement_details.model_version IS 'The model that read the document.';

CREATE OR REPLACE VIEW causal.cause_effects AS
SELECT
    published_at, ticker, company, cause, effect, signal,
    kind, modality, role, direction, impact, metric, drivers, confidence, verdict,
    change_value, change_unit, change_scale, change_percent, level_value, level_unit, level_scale,
    quote, previous_sentence, title, url, source, publisher, story_id, copies, cik, sic, form, period, section, heading,
    published_precision, first_seen_at, extracted_at, model_version, document, document_id, relation_id, statement_id,
    cause_start, cause_end, effect_start, effect_end, signal_start, signal_end, quote_start, quote_end,
    subject, cause_entities, effect_entities, topics, cause_refers_to, effect_refers_to, horizon, polarity, event
FROM causal.statement_details
WHERE shown;

COMMENT ON VIEW causal.cause_effects IS 'What caused what: one row for each statement of each story, after feedback.';
