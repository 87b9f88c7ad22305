-- Each column is described once. One with no comment takes that of its namesake in the first of these that has one.
DO $$
DECLARE
    origins regclass[] := '{
        causal.statements, causal.statement_details, causal.story_drivers, causal.driver_counts, causal.relations,
        causal.documents, causal.story_topics, causal.signals, causal.names, causal.quarantine
    }';
    bare record;
BEGIN
    FOR bare IN
        SELECT DISTINCT ON (c.oid, a.attname) c.relname, a.attname, col_description(o.attrelid, o.attnum) AS comment
        FROM pg_class c
        JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND col_description(c.oid, a.attnum) IS NULL
        JOIN pg_attribute o ON o.attrelid = ANY (origins) AND o.attname = a.attname
        WHERE c.relnamespace = 'causal'::regnamespace AND c.relkind IN ('r', 'v') AND pg_has_role(c.relowner, 'USAGE')
            AND col_description(o.attrelid, o.attnum) IS NOT NULL
        ORDER BY c.oid, a.attname, array_position(origins, o.attrelid::regclass)
    LOOP
        EXECUTE format('COMMENT ON COLUMN causal.%I.%I IS %L', bare.relname, bare.attname, bare.comment);
    END LOOP;
END $$;
