"""The derived columns in the warehouse, and keeping them up to date."""

from sqlalchemy import text

from causal_etl.enrich import deriver, refresh, rules
from causal_etl.enrich.stories import search
from causal_etl.pipeline.upgrade import upgrade
from tests.pipeline.harness import article

LOCKED = text("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND objid = hashtext('causal.write')::oid")


def test_the_new_columns_reach_every_way_of_asking(warehouse):
    warehouse.add("{Boeing shares fell 5% on Tuesday} because of [tariffs in China].", metric="share_price")
    for source in ("cause_effects", "search('tariffs')", "cause_effects_as_of(now())"):
        [row] = warehouse.run("SELECT * FROM causal." + source)
        assert row[-9:] == ("company:BA", ["country:CN"], ["company:BA"], ["tariffs"], None, None, "day", "bad", None)
    entities = warehouse.run("SELECT entity, type, ticker, cik FROM causal.entities ORDER BY 1")
    assert entities == [("company:BA", "company", "BA", 12927), ("country:CN", "country", None, None)]


def test_a_purged_text_leaves_no_name_behind(warehouse):
    warehouse.add("{Gold fell} on [tariffs].", metric="market_price")
    secret = warehouse.add("{Quillon Labs (NYSE: QLNX) shares fell} on [tariffs and a drought].", metric="share_price")
    assert len(warehouse.run("TABLE causal.names")) == 4
    warehouse.call(refresh.delete_documents, [secret])
    assert warehouse.column("SELECT id FROM causal.names ORDER BY 1") == ["commodity:gold", "topic:tariffs"]


def test_a_changed_topic_list_or_rule_reaches_stored_rows_in_resumable_steps(warehouse, home, monkeypatch):
    for number in range(3):
        warehouse.add(f"{{Sales fell {number}%}} on [the big wet].")
    upgrade(warehouse.engine)
    assert warehouse.call(rules.mark_outdated) == 0

    (home / "topics.toml").write_text('[disaster]\n"monsoon season" = ["big wet"]\n')
    monkeypatch.setattr(refresh, "_OUTDATED_AT_ONCE", 2)
    upgrade(warehouse.engine, seconds=0)
    changed = "SELECT topics = '{monsoon season}' FROM causal.cause_effects ORDER BY document_id"
    assert warehouse.column(changed) == [True, True, False]
    upgrade(warehouse.engine)
    assert warehouse.column(changed) == [True, True, True]
    assert warehouse.run("TABLE causal.topics") == [("monsoon season", "disaster")]

    monkeypatch.setattr(rules, "_shipped", lambda: b"the next release")
    assert warehouse.call(rules.mark_outdated) == 3


def test_nothing_is_derived_under_the_write_lock(pipeline, monkeypatch):
    derive, locks = deriver.derive, []

    def watched(document, relations, *lists):
        with pipeline.engine.connect() as connection:
            locks.extend(connection.scalar(LOCKED) for _ in relations)
        return derive(document, relations, *lists)

    monkeypatch.setattr(deriver, "derive", watched)
    pipeline.write(article(0))
    pipeline.run()
    upgrade(pipeline.engine)
    assert locks == [0, 0]


def test_no_story_is_grouped_under_the_write_lock(pipeline, monkeypatch, report):
    locks = {"bands": [], "are_copies": []}

    def watch(name, function):
        def watched(*articles):
            locks[name] += pipeline.column(LOCKED.text)
            return function(*articles)

        monkeypatch.setattr(search, name, watched)

    for name in locks:
        watch(name, getattr(search, name))
    pipeline.write(article(0, text=report), article(1, text=report + " It gave no forecast."))
    pipeline.ingest()
    assert locks == {"bands": [0, 0], "are_copies": [0]}
    assert pipeline.column("SELECT count(DISTINCT story_id) FROM causal.story_members") == [1]


def test_a_word_too_long_for_an_index_stops_no_load(warehouse):
    word = "".join(chr(ord("a") + number**3 % 9973 % 26) for number in range(9000))
    warehouse.add(f"{{{word.title()} Inc shares fell}} on [the {word} outbreak].", metric="share_price")
    assert len(warehouse.causes()) == 1
