-- warehouse/schema.py fills in the columns of cause_effects.
CREATE OR REPLACE FUNCTION causal.search(query text) RETURNS SETOF causal.cause_effects
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT :columns_before_copies, copies, :columns_after_copies
    FROM causal.statement_details
    WHERE shown AND words @@ websearch_to_tsquery('english', query)
$$;

COMMENT ON FUNCTION causal.search IS 'The rows of cause_effects whose quote or title matches: words, "a phrase", or, -not.';
