CREATE OR REPLACE VIEW causal.document_times AS
SELECT document_id, identity, revision, first_seen_at, restored_at,
    CASE WHEN published_at IS NOT NULL THEN greatest(
        published_at + CASE published_precision WHEN 'day' THEN interval '24 hours' ELSE '0' END,
        -- A day or a time with no zone may be a local one, up to 12 hours behind UTC, unless we had the text before that.
        CASE WHEN published_precision = 'day' THEN least(published_at + interval '36 hours', first_seen_at) END,
        CASE WHEN zone_assumed THEN least(greatest(published_at, first_updated_at) + interval '12 hours', first_seen_at) END,
        -- A rewrite keeps its first publication time. With no update time, all we know is when we saw it.
        coalesce(first_updated_at, (
            SELECT d.first_seen_at FROM causal.documents older
            WHERE older.identity = d.identity AND (older.first_seen_at, older.revision) < (d.first_seen_at, d.revision)
            LIMIT 1
        ), (
            -- So does one that changed too much to be taken for a revision.
            SELECT d.first_seen_at FROM causal.documents older
            WHERE d.global_id IS NOT NULL AND d.published_precision = 'time' AND older.record_key = d.record_key
                AND coalesce(older.published_at, 'infinity') = d.published_at AND older.first_seen_at < d.first_seen_at
            LIMIT 1
        ))
    ) END AS known_at,
    record_key, updated_at
FROM causal.documents d;

COMMENT ON VIEW causal.document_times IS 'When each revision could have been known.';
COMMENT ON COLUMN causal.document_times.known_at IS 'The earliest moment by which this text was surely public. Null if it has no date.';

-- These functions return sets so that the planner inlines them.
CREATE OR REPLACE FUNCTION causal.cancellations_of(key text, updated_at timestamptz, moment timestamptz, clock causal.clock)
RETURNS SETOF causal.cancellations
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT * FROM causal.cancellations
    WHERE record_key = key AND CASE clock WHEN 'seen' THEN first_seen_at ELSE cancelled_at END <= moment
        AND (cancelled_at < updated_at AND updated_at <= moment) IS NOT TRUE
$$;

COMMENT ON FUNCTION causal.cancellations_of IS 'The notices that stand against a text. One ends when the provider issues the text again.';

CREATE OR REPLACE FUNCTION causal.extractions_known(moment timestamptz, clock causal.clock)
RETURNS TABLE (document_id bigint, extraction_id bigint, identity text, revision integer, model_version text, restored_later boolean)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT d.document_id, e.extraction_id, d.identity, d.revision, e.model_version, coalesce(d.restored_at > moment, false)
    FROM causal.document_times d JOIN causal.extractions e USING (document_id)
    WHERE CASE clock WHEN 'seen' THEN d.first_seen_at <= moment AND e.extracted_at <= moment ELSE d.known_at <= moment END
        AND NOT EXISTS (SELECT FROM causal.cancellations_of(d.record_key, d.updated_at, moment, clock))
$$;

CREATE OR REPLACE FUNCTION causal.shown_extraction(any_revision bigint, moment timestamptz, clock causal.clock)
RETURNS TABLE (document_id bigint, extraction_id bigint)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT e.document_id, e.extraction_id FROM causal.extractions_known(moment, clock) e
    WHERE e.identity = (SELECT identity FROM causal.documents WHERE document_id = any_revision)
    ORDER BY
        e.restored_later,
        e.revision DESC,
        (
            SELECT max(a.activation_id) FROM causal.activations a
            WHERE a.model_version = e.model_version AND (clock = 'published' OR a.activated_at <= moment)
        ) DESC NULLS LAST,
        e.model_version
    LIMIT 1
$$;

COMMENT ON FUNCTION causal.shown_extraction IS 'A document''s latest extracted revision, by the most recently active model that has done it.';

-- shown_extraction sorts all of a document's revisions. This rules out nearly all of them by a look at the next one.
-- In PL/pgSQL, so that it is planned once, and not three times for each query.
CREATE OR REPLACE FUNCTION causal.may_be_shown(extraction bigint, moment timestamptz, clock causal.clock) RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN EXISTS (
        SELECT FROM causal.extractions_known(moment, clock) own
        WHERE own.extraction_id = extraction AND (
            SELECT later.revision FROM causal.extractions_known(moment, clock) later
            WHERE later.identity = own.identity AND later.revision > own.revision AND NOT later.restored_later
            ORDER BY later.revision LIMIT 1
        ) IS NULL
    );
END $$;

CREATE OR REPLACE FUNCTION causal.feedback_until(moment timestamptz, clock causal.clock) RETURNS timestamptz
LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN CASE clock WHEN 'seen' THEN moment ELSE 'infinity' END;

-- A function and not a WITH query, which would stop a caller's ORDER BY and LIMIT from using an index.
CREATE OR REPLACE FUNCTION causal.statements_known(moment timestamptz, clock causal.clock) RETURNS SETOF causal.statement_details
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT * FROM causal.statement_details s
    WHERE (clock = 'seen' OR published_at <= moment)
        AND coalesce(verdict_at <= causal.feedback_until(moment, clock), true)
        -- Without the coalesce, the planner expects hardly any rows to pass.
        AND coalesce(CASE WHEN shown OR causal.may_be_shown(extraction_id, moment, clock) THEN
            extraction_id = (SELECT extraction_id FROM causal.shown_extraction(s.document_id, moment, clock))
        END, false)
$$;

CREATE OR REPLACE FUNCTION causal.statements_shown(moment timestamptz, clock causal.clock) RETURNS SETOF causal.statement_details
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT * FROM causal.statements_known(moment, clock) s
    WHERE coalesce(overridden_at > causal.feedback_until(moment, clock), true) AND NOT EXISTS (
        SELECT FROM (
            -- The original comes first: it nearly always settles the matter, however many copies there are.
            SELECT * FROM causal.statements_known(moment, clock) WHERE statement_id = s.repeats
            UNION ALL
            SELECT * FROM causal.statements_known(moment, clock)
            WHERE repeats = coalesce(s.repeats, s.statement_id) AND identity <> s.identity
        ) copy
        WHERE copy.overridden_at <= causal.feedback_until(moment, clock)
            OR (coalesce(copy.published_at, 'infinity'), copy.identity) < (coalesce(s.published_at, 'infinity'), s.identity)
        OFFSET 0  -- keeps this an index look-up for each row
    )
$$;

COMMENT ON FUNCTION causal.statements_shown IS 'Each statement of a story once, from its earliest copy, unless feedback overrode it in any. The shown column stores this for now.';

CREATE OR REPLACE FUNCTION causal.story_copies(story text, moment timestamptz, clock causal.clock) RETURNS TABLE (copies integer)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT count(*)::integer FROM (
        SELECT array_agg(document_id) AS revisions
        FROM causal.story_members JOIN causal.documents USING (document_id) WHERE story_id = story GROUP BY identity
    ) members
    WHERE (SELECT document_id FROM causal.shown_extraction(revisions[1], moment, clock)) = ANY (revisions)
$$;

-- warehouse/schema.py fills in the columns of cause_effects.
CREATE OR REPLACE FUNCTION causal.cause_effects_as_of(moment timestamptz, clock causal.clock DEFAULT 'seen')
RETURNS SETOF causal.cause_effects
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT :columns_before_copies, (SELECT copies FROM causal.story_copies(story_id, moment, clock)), :columns_after_copies
    FROM causal.statements_shown(moment, clock)
$$;

COMMENT ON FUNCTION causal.cause_effects_as_of IS 'cause_effects from what had been seen and extracted by then, or from what had been published by then.';
