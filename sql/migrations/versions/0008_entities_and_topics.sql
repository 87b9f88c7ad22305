-- Stored rows get their values once applied_rules, which starts empty, is found to differ from the rules in use.
CREATE TABLE causal.applied_rules (checksum text NOT NULL);
COMMENT ON TABLE causal.applied_rules IS 'One row, which says by what the statements are worked out, but for those of outdated_documents.';
COMMENT ON COLUMN causal.applied_rules.checksum IS 'SHA-256 of the rules, the company lists and the topic lists.';

ALTER TABLE causal.outdated_documents ADD COLUMN regroup boolean NOT NULL DEFAULT true;
COMMENT ON COLUMN causal.outdated_documents.regroup IS 'Whether its story is outdated too, or only its statements.';

ALTER TABLE causal.statements
    ADD COLUMN subject text,
    ADD COLUMN cause_entities text[] NOT NULL DEFAULT '{}',
    ADD COLUMN effect_entities text[] NOT NULL DEFAULT '{}',
    ADD COLUMN topics text[] NOT NULL DEFAULT '{}',
    ADD COLUMN cause_refers_to text,
    ADD COLUMN effect_refers_to text,
    ADD COLUMN horizon text,
    ADD COLUMN polarity text,
    ADD COLUMN event text,
    ADD COLUMN cause_direction text,
    ADD COLUMN subject_direction text;
-- With the views' join keys, which the planner asks an index for even when it drops the joins.
CREATE INDEX ON causal.statements (subject, published_at)
    INCLUDE (story_id, modality, metric, impact, polarity, document_id, extraction_id)
    WHERE shown AND subject IS NOT NULL;
CREATE INDEX ON causal.statements USING gin (cause_entities);
CREATE INDEX ON causal.statements USING gin (effect_entities);
CREATE INDEX ON causal.statements USING gin (topics);
COMMENT ON COLUMN causal.statements.sic IS 'The company''s SIC industry code.';
COMMENT ON COLUMN causal.statements.subject IS 'The one entity whose number moved, or that acted, in the effect. Null in doubt.';
COMMENT ON COLUMN causal.statements.cause_entities IS 'Every entity that the cause names or refers to.';
COMMENT ON COLUMN causal.statements.effect_entities IS 'Every entity that the effect names or refers to, and the subject.';
COMMENT ON COLUMN causal.statements.topics IS 'The specific causes, such as tariffs or freight costs.';
COMMENT ON COLUMN causal.statements.cause_refers_to IS 'The earlier words that a cause such as "it" or "the move" stands for.';
COMMENT ON COLUMN causal.statements.effect_refers_to IS 'The earlier words that an effect such as "the increase" stands for.';
COMMENT ON COLUMN causal.statements.horizon IS 'The period of the change: day, week, month, quarter, year or longer. Null if unknown.';
COMMENT ON COLUMN causal.statements.polarity IS 'Whether this cause''s push is good or bad for the subject. Null if neither, or in doubt.';
COMMENT ON COLUMN causal.statements.event IS 'The kind of action, such as layoffs or lawsuit, where the metric is action.';
COMMENT ON COLUMN causal.statements.cause_direction IS 'up if the cause tells of its entities rising or doing well, down if the reverse.';
COMMENT ON COLUMN causal.statements.subject_direction IS 'The same, of the push on the subject.';

CREATE TABLE causal.names (
    id text PRIMARY KEY,
    type text NOT NULL,
    name text,
    ticker text,
    cik bigint,
    sic integer,
    sector text,
    driver text
);
CREATE INDEX ON causal.names (ticker) WHERE ticker IS NOT NULL;
CREATE INDEX ON causal.names (lower(name));
COMMENT ON TABLE causal.names IS 'The entities and topics that statements name. Query entities or topics instead.';
COMMENT ON COLUMN causal.names.id IS 'An entity''s id, or a topic after "topic:".';
COMMENT ON COLUMN causal.names.type IS 'company, commodity, currency, index, rate, country, institution, sector or topic.';
COMMENT ON COLUMN causal.names.name IS 'Its usual name.';
COMMENT ON COLUMN causal.names.ticker IS 'A company''s ticker today.';
COMMENT ON COLUMN causal.names.cik IS 'A company''s SEC Central Index Key today.';
COMMENT ON COLUMN causal.names.sector IS 'The id of a company''s sector.';
COMMENT ON COLUMN causal.names.driver IS 'The driver that a curated topic is under. Null for one that was found in the data.';

CREATE TABLE causal.links (
    statement_id bigint NOT NULL REFERENCES causal.statements ON DELETE CASCADE,
    published_at timestamptz,
    confidence double precision NOT NULL,
    cause text COLLATE "C",
    subject text COLLATE "C" NOT NULL,
    story_id text COLLATE "C" NOT NULL,
    modality text COLLATE "C",
    metric text COLLATE "C",
    impact text COLLATE "C",
    polarity text COLLATE "C",
    cause_direction text COLLATE "C",
    subject_direction text COLLATE "C"
);
CREATE INDEX ON causal.links (statement_id);
CREATE INDEX ON causal.links (subject, published_at)
    INCLUDE (cause, story_id, modality, metric, impact, confidence, statement_id);
CREATE INDEX ON causal.links (cause, published_at)
    INCLUDE (subject, story_id, modality, polarity, cause_direction, subject_direction, confidence, statement_id)
    WHERE cause IS NOT NULL;
COMMENT ON TABLE causal.links IS 'What why and exposures count: each shown statement with a subject, once for each topic and entity of its cause.';
COMMENT ON COLUMN causal.links.confidence IS 'The statement''s, as the function clarity weighs it.';
COMMENT ON COLUMN causal.links.cause IS 'An id in names. Null stands for the topic of a cause that has none.';

CREATE TABLE causal.signals (
    statement_id bigint NOT NULL REFERENCES causal.statements ON DELETE CASCADE,
    trade_date date NOT NULL,
    entity text NOT NULL,
    story_id text COLLATE "C" NOT NULL,
    topic text COLLATE "C",
    polarity text COLLATE "C"
);
CREATE INDEX ON causal.signals (statement_id);
CREATE INDEX ON causal.signals (trade_date);
CREATE INDEX ON causal.signals (entity, topic, trade_date);
COMMENT ON TABLE causal.signals IS 'What daily_signals counts: the first time that a story gave an entity a topic and a polarity.';
COMMENT ON COLUMN causal.signals.trade_date IS 'The first New York trading day that closed after the news could be known.';
COMMENT ON COLUMN causal.signals.entity IS 'The subject.';

CREATE TABLE causal.story_topics (
    statement_id bigint NOT NULL REFERENCES causal.statements ON DELETE CASCADE,
    week date NOT NULL,
    topic text
);
CREATE INDEX ON causal.story_topics (statement_id);
COMMENT ON TABLE causal.story_topics IS 'What topic_trends counts: one row for each story, week and topic, and one with no topic for the story itself.';
COMMENT ON COLUMN causal.story_topics.topic IS 'The specific cause.';

CREATE TABLE causal.topic_counts (
    week date NOT NULL,
    topic text,
    stories integer NOT NULL,
    UNIQUE NULLS NOT DISTINCT (topic, week) INCLUDE (stories)
);
CREATE INDEX ON causal.topic_counts (week);
CREATE INDEX ON causal.topic_counts (stories) WHERE stories = 0;
COMMENT ON TABLE causal.topic_counts IS 'Running totals of story_topics. Query topic_trends instead.';

-- A trigger, because rows also leave story_topics by cascade.
CREATE FUNCTION causal.count_topics() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO causal.topic_counts AS counts
    SELECT week, topic, count(*) * CASE TG_OP WHEN 'INSERT' THEN 1 ELSE -1 END FROM changed GROUP BY week, topic
    ON CONFLICT (topic, week) DO UPDATE SET stories = counts.stories + excluded.stories;
    DELETE FROM causal.topic_counts WHERE stories = 0;
    RETURN NULL;
END $$;
CREATE TRIGGER count_in AFTER INSERT ON causal.story_topics
    REFERENCING NEW TABLE AS changed EXECUTE FUNCTION causal.count_topics();
CREATE TRIGGER count_out AFTER DELETE ON causal.story_topics
    REFERENCING OLD TABLE AS changed EXECUTE FUNCTION causal.count_topics();

-- Full-text search drops these words, so a phrase could not hold them. With a digit on the end they are indexed,
-- and stay apart from the stems of other words: "up" from "UPS".
CREATE FUNCTION causal.keep_stop_words(words text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN regexp_replace(
    words,
    '\m(a|about|above|after|again|against|all|am|an|and|any|are|as|at|be|because|been|before|being|below|between|both|'
    'but|by|can|did|do|does|doing|don|down|during|each|few|for|from|further|had|has|have|having|he|her|here|hers|herself|'
    'him|himself|his|how|i|if|in|into|is|it|its|itself|just|me|more|most|my|myself|no|nor|not|now|of|off|on|once|only|or|'
    'other|our|ours|ourselves|out|over|own|same|she|should|so|some|such|than|that|the|their|theirs|them|themselves|then|'
    'there|these|they|this|those|through|to|too|under|until|up|very|was|we|were|what|when|where|which|while|who|whom|why|'
    'will|with|you|your|yours|yourself|yourselves)\M',
    '\&0',
    'gi'
);

-- A trigger, because a new expression would rewrite the whole table under a lock.
ALTER TABLE causal.statements ALTER words DROP EXPRESSION;
CREATE FUNCTION causal.index_words() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    -- The gap keeps a phrase from running out of the quote into the title.
    NEW.words := to_tsvector(
        'english',
        causal.keep_stop_words(NEW.quote) || ' a a a ' || causal.keep_stop_words(coalesce(left(NEW.title, 1000), ''))
    );
    RETURN NEW;
END $$;
CREATE TRIGGER index_words BEFORE INSERT ON causal.statements FOR EACH ROW EXECUTE FUNCTION causal.index_words();

CREATE TABLE causal.watch_lists (
    watch_list_id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL,
    members text[] NOT NULL DEFAULT '{}',
    recipients text[] NOT NULL DEFAULT '{}',
    covered_until timestamptz NOT NULL DEFAULT now() - interval '24 hours'
);
CREATE UNIQUE INDEX ON causal.watch_lists (lower(name));
COMMENT ON TABLE causal.watch_lists IS 'The entities and topics that each digest follows.';
COMMENT ON COLUMN causal.watch_lists.watch_list_id IS 'Identifies the list.';
COMMENT ON COLUMN causal.watch_lists.name IS 'What its owner calls it.';
COMMENT ON COLUMN causal.watch_lists.members IS 'Entities'' ids, and topics after "topic:", in the order of the digest.';
COMMENT ON COLUMN causal.watch_lists.recipients IS 'Email addresses. With none, the digest goes where the notifier is set to send.';
COMMENT ON COLUMN causal.watch_lists.covered_until IS 'The next digest holds what was extracted after this.';

CREATE TABLE causal.digests (
    watch_list_id bigint REFERENCES causal.watch_lists ON DELETE CASCADE,
    airflow_run_id text,
    started_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    sent_at timestamptz,
    stories integer NOT NULL,
    PRIMARY KEY (watch_list_id, airflow_run_id)
);
COMMENT ON TABLE causal.digests IS 'Each digest that was handed to the notifier.';
COMMENT ON COLUMN causal.digests.watch_list_id IS 'The list.';
COMMENT ON COLUMN causal.digests.airflow_run_id IS 'The run of causal_digest.';
COMMENT ON COLUMN causal.digests.started_at IS 'When sending began.';
COMMENT ON COLUMN causal.digests.sent_at IS 'When it ended. Null if the worker died first, so that it may or may not have gone.';
COMMENT ON COLUMN causal.digests.stories IS 'How many stories it quoted.';

CREATE TABLE causal.digested_documents (
    document_id bigint REFERENCES causal.documents ON DELETE CASCADE,
    watch_list_id bigint REFERENCES causal.watch_lists ON DELETE CASCADE,
    PRIMARY KEY (document_id, watch_list_id)
);
COMMENT ON TABLE causal.digested_documents IS 'What each list''s digests have quoted. Its copies and revisions are not sent again.';
COMMENT ON COLUMN causal.digested_documents.watch_list_id IS 'The list.';

CREATE INDEX ON causal.extractions (extracted_at);
