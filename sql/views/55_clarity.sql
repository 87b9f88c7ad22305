CREATE OR REPLACE FUNCTION causal.clarity(confidence float, quote text, topics text[], cause_refers_to text) RETURNS float
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT confidence - least(length(quote), 500) / 5000.0 - 0.03 * greatest(cardinality(topics) - 1, 0)
        - 0.2 * (cause_refers_to IS NOT NULL)::integer
$$;

COMMENT ON FUNCTION causal.clarity IS 'Ranks statements as examples. The best is sure and short, and gives one cause in its own words.';
