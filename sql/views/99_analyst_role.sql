-- The role cannot log in: grant it to each analyst's own account.
DO $$
BEGIN
    IF to_regrole('causal_analyst') IS NULL THEN
        BEGIN
            CREATE ROLE causal_analyst NOLOGIN;
        EXCEPTION WHEN duplicate_object OR unique_violation THEN
            NULL;  -- roles belong to the server, and another database's migration has just made it
        END;
    END IF;
    GRANT USAGE ON SCHEMA causal TO causal_analyst;
    GRANT SELECT ON
        causal.cause_effects, causal.driver_trends, causal.coverage, causal.statement_details, causal.documents,
        causal.extractions, causal.relations, causal.activations, causal.companies, causal.story_members, causal.feedback,
        causal.entities, causal.topics, causal.topic_trends, causal.daily_signals, causal.names, causal.links, causal.signals,
        causal.document_times, causal.cancellations, causal.alembic_version
    TO causal_analyst;
EXCEPTION WHEN insufficient_privilege THEN
    RAISE WARNING 'This user may not create the role causal_analyst. Have an administrator run sql/views/99_analyst_role.sql.';
END $$;
