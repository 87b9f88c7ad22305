-- A column with no comment here takes that of its namesake: see views/90_comments.sql.

CREATE TYPE causal.clock AS ENUM ('seen', 'published');

CREATE TABLE causal.companies (
    list text NOT NULL CHECK (list IN ('own', 'sec')),
    position integer NOT NULL,
    ticker text,
    cik bigint,
    company text NOT NULL,
    sic integer,
    loaded_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (list, position)
);
CREATE INDEX ON causal.companies (loaded_at);
COMMENT ON TABLE causal.companies IS 'The company lists that names and tickers are matched to.';
COMMENT ON COLUMN causal.companies.list IS 'sec, or own for your list, which comes first.';
COMMENT ON COLUMN causal.companies.position IS 'The entry''s place in its list. A company goes by its first entry.';
COMMENT ON COLUMN causal.companies.ticker IS 'The ticker.';
COMMENT ON COLUMN causal.companies.company IS 'A name of the company.';
COMMENT ON COLUMN causal.companies.sic IS 'Its SIC industry code.';
COMMENT ON COLUMN causal.companies.loaded_at IS 'When the list was loaded.';

CREATE TABLE causal.story_members (
    document_id bigint PRIMARY KEY REFERENCES causal.documents ON DELETE CASCADE,
    story_id text COLLATE "C" NOT NULL
);
CREATE INDEX ON causal.story_members (story_id);
COMMENT ON TABLE causal.story_members IS 'The story of each revision.';

CREATE TABLE causal.story_bands (
    band bigint,
    document_id bigint REFERENCES causal.documents ON DELETE CASCADE,
    PRIMARY KEY (band, document_id)
);
CREATE INDEX ON causal.story_bands (document_id);
COMMENT ON TABLE causal.story_bands IS 'The index that finds copies: revisions that share a band are compared.';
COMMENT ON COLUMN causal.story_bands.band IS 'A hash of one part of the text''s MinHash sketch.';

CREATE TABLE causal.feedback (
    feedback_id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    document_id bigint NOT NULL REFERENCES causal.documents ON DELETE CASCADE,
    sentence text NOT NULL,
    verdict text NOT NULL CHECK (verdict IN ('right', 'wrong', 'fixed', 'added', 'reviewed')),
    judged jsonb CHECK ((judged IS NOT NULL) = (verdict IN ('right', 'wrong', 'fixed'))),
    label jsonb CHECK ((label IS NOT NULL) = (verdict IN ('right', 'fixed', 'added'))),
    author text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX ON causal.feedback (document_id);
CREATE INDEX ON causal.feedback USING hash (sentence);
COMMENT ON TABLE causal.feedback IS 'Analysts'' verdicts, anchored to text. A later one overrides an earlier one.';
COMMENT ON COLUMN causal.feedback.feedback_id IS 'Identifies the verdict, and orders them.';
COMMENT ON COLUMN causal.feedback.document_id IS 'The revision that the analyst was reading.';
COMMENT ON COLUMN causal.feedback.sentence IS 'The whole sentence or sentences. The offsets here count in this text.';
COMMENT ON COLUMN causal.feedback.verdict IS 'right, wrong, fixed, added, or reviewed: the sentence states nothing else.';
COMMENT ON COLUMN causal.feedback.judged IS 'The cause and effect that were judged, as [[start, end], [start, end]].';
COMMENT ON COLUMN causal.feedback.label IS 'The spans and attributes that the analyst holds to be right.';
COMMENT ON COLUMN causal.feedback.author IS 'Who gave the verdict.';
COMMENT ON COLUMN causal.feedback.created_at IS 'When it was given.';

CREATE TABLE causal.statements (
    statement_id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    extraction_id bigint NOT NULL REFERENCES causal.extractions ON DELETE CASCADE,
    document_id bigint NOT NULL,
    relation_id bigint,
    published_at timestamptz,
    story_id text COLLATE "C" NOT NULL,
    repeats bigint,
    copies integer NOT NULL DEFAULT 1,
    shown boolean NOT NULL DEFAULT true,
    ticker text,
    cik bigint,
    company text,
    sic integer,
    kind text NOT NULL,
    modality text,
    role text,
    direction text,
    impact text GENERATED ALWAYS AS (
        CASE
            WHEN role = 'offsets' AND direction = 'up' THEN 'down'
            WHEN role = 'offsets' AND direction = 'down' THEN 'up'
            ELSE direction
        END
    ) STORED,
    metric text,
    drivers text[] NOT NULL,
    confidence double precision NOT NULL,
    cause_start integer NOT NULL,
    cause_end integer NOT NULL,
    effect_start integer NOT NULL,
    effect_end integer NOT NULL,
    signal_start integer,
    signal_end integer,
    quote_start integer NOT NULL,
    quote_end integer NOT NULL,
    change_value numeric,
    change_unit text,
    change_scale numeric,
    change_percent numeric,
    level_value numeric,
    level_unit text,
    level_scale numeric,
    verdict text,
    verdict_at timestamptz,
    overridden_at timestamptz,
    cause text NOT NULL,
    effect text NOT NULL,
    signal text,
    quote text NOT NULL,
    previous_sentence text,
    title text,
    section text,
    heading text,
    -- The stop words keep a phrase from running out of the quote into the title.
    words tsvector GENERATED ALWAYS AS (
        to_tsvector('english', quote || ' a a a ' || coalesce(left(title, 1000), ''))
    ) STORED
);
CREATE INDEX ON causal.statements (extraction_id);
CREATE INDEX ON causal.statements (document_id);
CREATE INDEX ON causal.statements (story_id);
CREATE INDEX ON causal.statements (published_at);
CREATE INDEX ON causal.statements (ticker, published_at) WHERE ticker IS NOT NULL;
CREATE INDEX ON causal.statements (cik, published_at) WHERE cik IS NOT NULL;
CREATE INDEX ON causal.statements ((lower(company) COLLATE "C"), ticker) WHERE company IS NOT NULL;
CREATE INDEX ON causal.statements (metric, modality, direction, impact, kind) WHERE shown;
CREATE INDEX ON causal.statements (repeats) WHERE repeats IS NOT NULL;
CREATE INDEX ON causal.statements USING hash (quote);
CREATE INDEX ON causal.statements USING gin (drivers) WHERE shown;
CREATE INDEX ON causal.statements USING gin (words) WHERE shown;
ALTER TABLE causal.statements ALTER words SET STATISTICS 1000;  -- so that the planner knows a rare word for one
COMMENT ON TABLE causal.statements IS 'Every extraction''s relations, with feedback, companies and figures. Query cause_effects instead.';
COMMENT ON COLUMN causal.statements.statement_id IS 'Identifies the row until it is next rewritten. Do not store it.';
COMMENT ON COLUMN causal.statements.document_id IS 'The revision in documents that the row quotes.';
COMMENT ON COLUMN causal.statements.relation_id IS 'The model''s row in relations. Null if only an analyst found it.';
COMMENT ON COLUMN causal.statements.published_at IS 'When the earliest copy that makes the statement was published. Null if unknown.';
COMMENT ON COLUMN causal.statements.story_id IS 'Shared by the copies of one article. It changes if an earlier copy arrives.';
COMMENT ON COLUMN causal.statements.repeats IS 'The statement that first said the same in this story.';
COMMENT ON COLUMN causal.statements.copies IS 'How many extracted documents the story has.';
COMMENT ON COLUMN causal.statements.shown IS 'Whether cause_effects shows the row.';
COMMENT ON COLUMN causal.statements.ticker IS 'The company that the effect is about. Null if none, or in doubt.';
COMMENT ON COLUMN causal.statements.cik IS 'The company''s SEC Central Index Key.';
COMMENT ON COLUMN causal.statements.company IS 'The company''s name as listed, else as written.';
COMMENT ON COLUMN causal.statements.sic IS 'The company''s SIC industry code, from a filing''s header or your own list.';
COMMENT ON COLUMN causal.statements.impact IS 'Which way the cause pushed the metric: the direction, flipped for an offset.';
COMMENT ON COLUMN causal.statements.confidence IS 'The model''s estimate, from 0 to 1, that the row is right. 1 for an analyst''s row.';
COMMENT ON COLUMN causal.statements.change_value IS 'The size of the effect''s change, unsigned: 8 in "fell 8% to $4.2 billion".';
COMMENT ON COLUMN causal.statements.change_unit IS 'percent, basis_points, percentage_points, points, or a currency code. Null for a count or another unit.';
COMMENT ON COLUMN causal.statements.change_scale IS 'What to multiply change_value by: 1000000 for millions, 0.01 for cents.';
COMMENT ON COLUMN causal.statements.change_percent IS 'The change in percent, also where it comes second: "rose $5 million, or 8%".';
COMMENT ON COLUMN causal.statements.level_value IS 'The level reached, unsigned: 4.2 in "fell 8% to $4.2 billion".';
COMMENT ON COLUMN causal.statements.level_unit IS 'The level''s unit, as for change_unit.';
COMMENT ON COLUMN causal.statements.level_scale IS 'What to multiply level_value by.';
COMMENT ON COLUMN causal.statements.verdict IS 'right, fixed or added, where the row is an analyst''s. Null for the model''s.';
COMMENT ON COLUMN causal.statements.verdict_at IS 'When the analyst gave that verdict.';
COMMENT ON COLUMN causal.statements.overridden_at IS 'When feedback replaced or rejected the row.';
COMMENT ON COLUMN causal.statements.quote IS 'The whole sentences that hold the cause and the effect.';
COMMENT ON COLUMN causal.statements.previous_sentence IS 'The sentence before the quote, which often says what "the increase" is.';
COMMENT ON COLUMN causal.statements.section IS 'The part of a filing, such as MD&A or Risk factors.';
COMMENT ON COLUMN causal.statements.heading IS 'The nearest heading above the effect.';
COMMENT ON COLUMN causal.statements.words IS 'The quote and the title, for full-text search.';

CREATE TABLE causal.story_drivers (
    statement_id bigint NOT NULL REFERENCES causal.statements ON DELETE CASCADE,
    week date NOT NULL,
    ticker text COLLATE "C",
    driver text COLLATE "C" NOT NULL,
    metric text COLLATE "C",
    impact text COLLATE "C",
    PRIMARY KEY (statement_id, driver)
);
COMMENT ON TABLE causal.story_drivers IS 'What driver_trends counts: one row for each story, company, driver, metric and impact.';
COMMENT ON COLUMN causal.story_drivers.week IS 'The Monday of the UTC week of publication.';
COMMENT ON COLUMN causal.story_drivers.driver IS 'What the cause is about. A list of causes counts for each of its drivers.';

CREATE TABLE causal.driver_counts (
    week date NOT NULL,
    ticker text COLLATE "C",
    driver text COLLATE "C" NOT NULL,
    metric text COLLATE "C",
    impact text COLLATE "C",
    stories integer NOT NULL,
    UNIQUE NULLS NOT DISTINCT (driver, week, ticker, metric, impact) INCLUDE (stories)
);
CREATE INDEX ON causal.driver_counts (ticker, week);
CREATE INDEX ON causal.driver_counts (week);
CREATE INDEX ON causal.driver_counts (stories) WHERE stories = 0;
COMMENT ON TABLE causal.driver_counts IS 'Running totals of story_drivers. Query driver_trends instead.';
COMMENT ON COLUMN causal.driver_counts.stories IS 'Distinct stories. A sum over rows counts a story once for each row it is in.';

-- A trigger, because rows also leave story_drivers by cascade.
CREATE FUNCTION causal.count_drivers() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO causal.driver_counts AS counts
    SELECT week, ticker, driver, metric, impact, count(*) * CASE TG_OP WHEN 'INSERT' THEN 1 ELSE -1 END
    FROM changed GROUP BY week, ticker, driver, metric, impact
    ON CONFLICT (driver, week, ticker, metric, impact) DO UPDATE SET stories = counts.stories + excluded.stories;
    DELETE FROM causal.driver_counts WHERE stories = 0;
    RETURN NULL;
END $$;
CREATE TRIGGER count_in AFTER INSERT ON causal.story_drivers
    REFERENCING NEW TABLE AS changed EXECUTE FUNCTION causal.count_drivers();
CREATE TRIGGER count_out AFTER DELETE ON causal.story_drivers
    REFERENCING OLD TABLE AS changed EXECUTE FUNCTION causal.count_drivers();

CREATE INDEX ON causal.documents (cik, published_at) WHERE sic IS NOT NULL;
