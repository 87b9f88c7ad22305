from datetime import date

import pytest
from sqlalchemy import text
from sqlalchemy.exc import ProgrammingError

from causal_etl.enrich import refresh

OLD = "{Sales fell} because of [rain] and strikes."
NEW = "{Sales fell} because of [rain and strikes]."


def test_a_row_carries_its_context_figures_and_filer(warehouse):
    sections = [{"start": 0, "name": None, "heading": None}, {"start": 14, "name": "MD&A", "heading": "Margins"}]
    warehouse.add(
        "Annual report\nCafé 🍰 sales held.\n{Margin rose 8% to $4.2 billion}, offset by [a strong dollar].",
        "0001", role="offsets", direction="up", sections=sections, form="10-K", company="Harlowe Inc", cik=7, sic=5411,
        period="2023-12-31", tickers=["HRL"],
    )  # fmt: skip
    (row,) = warehouse.run("SELECT c.*, d.text FROM causal.cause_effects c JOIN causal.documents d USING (document_id)")
    assert (row.ticker, row.cik, row.company, row.sic) == ("HRL", 7, "Harlowe Inc", 5411)
    assert (row.document, row.form, row.section, row.heading) == ("0001", "10-K", "MD&A", "Margins")
    assert (row.direction, row.impact, row.copies, row.model_version) == ("up", "down", 1, "first")
    assert (row.change_value, row.change_unit, row.level_unit) == (8, "percent", "USD")
    assert row.level_value * row.level_scale == 4_200_000_000
    assert row.previous_sentence == "Café 🍰 sales held."
    assert row.quote == "Margin rose 8% to $4.2 billion, offset by a strong dollar."
    assert row.text[row.cause_start : row.cause_end] == row.cause == "a strong dollar"


def test_a_market_wide_statement_in_a_filing_is_not_the_filers(warehouse):
    marked = "{Oil prices fell} because [OPEC raised output].\n{Our realized prices fell} on [the same]."
    warehouse.add(marked, form="10-K", cik=7, metric="market_price")
    assert warehouse.column("SELECT cik FROM causal.cause_effects ORDER BY effect_start") == [None, 7]


def test_a_quantified_repeat_of_a_stated_relation_is_not_shown(warehouse):
    warehouse.add(OLD, kind="quantified", repeats_stated=True)
    assert warehouse.causes() == []


def test_a_promotion_empties_nothing_and_a_rollback_brings_the_old_rows_back(warehouse):
    document = warehouse.add(OLD)
    warehouse.activate("second")
    assert warehouse.causes() == ["rain"]
    warehouse.extract(document, NEW, "second", drivers=["supply"])
    warehouse.activate("third")
    assert warehouse.causes() == ["rain and strikes"]
    assert warehouse.column("SELECT driver FROM causal.driver_trends") == ["supply"]
    warehouse.activate("first")
    assert warehouse.causes() == ["rain"]
    assert warehouse.column("SELECT driver FROM causal.driver_trends") == ["demand"]


def test_an_empty_extraction_replaces_the_old_rows_until_it_is_deleted(warehouse):
    document = warehouse.add(OLD)
    warehouse.activate("second")
    extraction = warehouse.extract(document, "", "second")
    assert warehouse.causes() == []
    warehouse.call(refresh.delete_extractions, [extraction])
    assert warehouse.causes() == ["rain"]


def test_the_previous_revision_shows_until_the_new_one_is_extracted(warehouse):
    corrected = "{Sales fell} because of [snow]."
    warehouse.add(OLD, "a", updated_at="2024-03-05 12:00Z")
    revision = warehouse.load(corrected, "a", updated_at="2024-03-05 14:00Z")
    assert warehouse.causes() == ["rain"]
    warehouse.extract(revision, corrected)
    warehouse.add("{Sales fell} because of [hail].", "a", updated_at="2024-03-05 13:00Z")
    assert warehouse.causes() == ["snow"]


def test_trends_count_each_story_once_for_each_driver_of_an_actual_stated_cause(warehouse):
    twice = "{Sales fell} on [the euro and slow trade].\n{Sales slid} on [the yen and thin orders]."
    warehouse.add(twice, drivers=["currency", "demand", "demand"], published_at="2024-03-10 20:00-05")
    warehouse.add("{Sales rose}, offset by [the pound].", drivers=["currency"], direction="up", role="offsets")
    warehouse.add("{Sales fell} on [no date].", published_at=None)
    warehouse.add("{Sales fell 3%} on [a figure].", kind="quantified")
    for modality in ("forecast", "hypothetical", "negated"):
        warehouse.add("{Sales} and [" + modality + "].", modality=modality)
    assert warehouse.run("SELECT week, driver, impact, stories FROM causal.driver_trends ORDER BY 1, 2") == [
        (date(2024, 3, 4), "currency", "down", 1),
        (date(2024, 3, 11), "currency", "down", 1),
        (date(2024, 3, 11), "demand", "down", 1),
    ]


def test_coverage_shows_what_is_left_and_tells_a_quiet_day_from_a_gap(warehouse):
    done = warehouse.add(OLD)
    warehouse.add("Left for later.")
    warehouse.load("Superseded.", "a")
    failed = warehouse.load("Breaks the model.", "a")
    warehouse.activate("second")
    warehouse.extract(done, NEW, "second")
    warehouse.run(
        """INSERT INTO causal.quarantine (run_id, stage, reason, detail, source, origin, position, excerpt, file_id,
            document_id) VALUES (1, 'model', '', '', 'wire', '', '', '', 1, :failed);
        UPDATE causal.runs SET day = '2024-03-07';
        INSERT INTO causal.intakes (run_id, source, state) VALUES (1, 'wire', 'success')""",
        failed=failed,
    )
    assert warehouse.run("SELECT * FROM causal.coverage ORDER BY day") == [
        (date(2024, 3, 5), "wire", 3, 1, 1, 1, {"first": 2, "second": 1}, None, 1),
        (date(2024, 3, 7), "wire", 0, 0, 0, 0, {}, "success", 0),
    ]


def test_search_reads_spans_quotes_and_titles(warehouse):
    warehouse.add("Steel outlook\nTraders said {prices rose} because of [new import tariffs].")
    warehouse.add("Grain report\n{Wheat fell} on [imports of new corn].")
    for query in ("tariff", "traders", "steel", '"import tariff"', "import -wheat", "tariff')"):
        assert warehouse.column("SELECT cause FROM causal.search(:query)", query=query) == ["new import tariffs"]
    for query in ('"tariffs steel"', "", "the", "&|!("):
        assert warehouse.run("SELECT FROM causal.search(:query)", query=query) == []


def test_a_quoted_phrase_keeps_its_common_words(warehouse):
    warehouse.add("Trade\n{Sales up 5%} because of [tourists].")
    warehouse.add("Up the hill\n{Sales fell} because [UPS was out of vans], the maker's boss said of sales")
    expected = {
        '"sales up"': ["tourists"], "“Because Of”": ["tourists"], '"because of': ["tourists"], '"of because"': [],
        '-"sales up" sales': ["UPS was out of vans"], "UPS": ["UPS was out of vans"],
        '"out of vans" "the maker\'s boss"': ["UPS was out of vans"], "what tourists": ["tourists"],
        '"because of" or vans': ["UPS was out of vans", "tourists"],
    }  # fmt: skip
    for query, causes in expected.items():
        assert sorted(warehouse.column("SELECT cause FROM causal.search(:query)", query=query)) == causes, query


def test_the_analyst_role_reads_and_cannot_write(warehouse):
    warehouse.add("{Gold fell} in the rain because of [tariffs].", metric="market_price")
    readable = ["cause_effects", "driver_trends", "coverage", "search('rain')", "cause_effects_as_of(now())"]
    readable += ["entities", "topics", "topic_trends", "daily_signals", "why('gold')", "exposures('topic:tariffs', 2)"]
    refused = ["DELETE FROM causal.documents", "UPDATE causal.feedback SET author = ''", "CREATE TABLE causal.mine ()"]
    with warehouse.engine.begin() as connection:
        connection.execute(text("SET LOCAL ROLE causal_analyst"))
        for name in readable:
            assert len(connection.execute(text("SELECT * FROM causal." + name)).all()) == 1
        for statement in refused:
            with pytest.raises(ProgrammingError, match="permission denied"), connection.begin_nested():
                connection.execute(text(statement))
