CREATE OR REPLACE VIEW causal.entities AS
SELECT id AS entity, type, name, ticker, cik, sic, sector FROM causal.names WHERE type <> 'topic';

COMMENT ON VIEW causal.entities IS 'The companies, commodities and other things that some statement names.';
COMMENT ON COLUMN causal.entities.entity IS 'The id, which is the same whatever name, listing or year a text has.';
COMMENT ON COLUMN causal.entities.type IS 'company, commodity, currency, index, rate, country, institution or sector.';
COMMENT ON COLUMN causal.entities.ticker IS 'A company''s ticker today.';
COMMENT ON COLUMN causal.entities.cik IS 'A company''s SEC Central Index Key today.';

CREATE OR REPLACE VIEW causal.topics AS
SELECT name AS topic, driver FROM causal.names WHERE type = 'topic';

COMMENT ON VIEW causal.topics IS 'The topics that some statement has.';
COMMENT ON COLUMN causal.topics.driver IS 'The driver that a curated topic is under. Null for one that was found in the data.';

CREATE OR REPLACE FUNCTION causal.id_of(typed text) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT id FROM causal.names
    WHERE id = typed OR ticker = typed OR lower(name) = lower(typed)
    ORDER BY id = typed DESC, ticker = typed IS TRUE DESC, type = 'topic', type = 'company', id
    LIMIT 1
$$;

COMMENT ON FUNCTION causal.id_of IS 'The entity or topic with this id, else this ticker, else this whole name.';
