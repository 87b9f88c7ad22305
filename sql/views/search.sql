CREATE FUNCTION causal.search(query text) RETURNS SETOF causal.cause_effects
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT
        published_at, ticker, company, cause, effect, signal,
        kind, modality, role, direction, impact, metric, drivers, confidence, verdict,
        change_value, change_unit, change_scale, change_percent, level_value, level_unit, level_scale,
        quote, previous_sentence, title, url, source, publisher, story_id, copies, cik, sic, form, period, section, heading,
        published_precision, first_seen_at, extracted_at, model_version, document, document_id, relation_id, statement_id,
        cause_start, cause_end, effect_start, effect_end, signal_start, signal_end, quote_start, quote_end
    FROM causal.statement_details
    WHERE shown AND words @@ websearch_to_tsquery('english', query)
$$;

COMMENT ON FUNCTION causal.search IS 'The rows of cause_effects whose quote or title matches: words, "a phrase", or, -not.';
