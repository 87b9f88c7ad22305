CREATE OR REPLACE FUNCTION causal.text_query(query text) RETURNS tsquery
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT websearch_to_tsquery('english', coalesce(string_agg(
        CASE WHEN term ~* '^-?[a-z]+\W*$' THEN term ELSE causal.keep_stop_words(term) END, ' ' ORDER BY place
    ), ''))
    FROM regexp_matches(translate(query, '“”', '""'), '-?"[^"]*"?|[^\s"]+', 'g') WITH ORDINALITY AS found (terms, place),
        unnest(terms) AS term
$$;

COMMENT ON FUNCTION causal.text_query IS 'A search, as the words column is matched to it. Common words count only in a phrase.';

-- warehouse/schema.py fills in the columns of cause_effects.
CREATE OR REPLACE FUNCTION causal.search(query text) RETURNS SETOF causal.cause_effects
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT :columns_before_copies, copies, :columns_after_copies
    FROM causal.statement_details
    WHERE shown AND words @@ causal.text_query(query)
$$;

COMMENT ON FUNCTION causal.search IS 'The rows of cause_effects whose quote or title matches: words, "a phrase", or, -not.';
