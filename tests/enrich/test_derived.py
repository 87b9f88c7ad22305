"""Each text marks its relation as {cause} and [effect]."""

import json
import re
from datetime import UTC, datetime

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from causal_etl.cli.extract import extract
from causal_etl.documents import Document, Filing
from causal_etl.enrich.derived import DERIVED_COLUMNS, derive
from causal_etl.enrich.events import EVENTS
from causal_etl.enrich.horizon import HORIZONS
from causal_etl.enrich.topics import load_topics
from causal_etl.enrich.wording.lists import word_lists
from causal_etl.errors import UserError
from causal_models.inference.segmenting import sentences
from causal_models.links import Link
from causal_models.relations import DRIVERS
from causal_models.spans import Span

WEDNESDAY = datetime(2024, 5, 15, 18, tzinfo=UTC)


@pytest.fixture(autouse=True)
def topics_file(tmp_path, monkeypatch):
    path = tmp_path / "topics.toml"
    path.touch()
    monkeypatch.setenv("CAUSAL_ETL_TOPICS", str(path))
    return path


def derived(marked, *, filing=None, **attributes):
    text = re.sub(r"[][{}]", "", marked)
    start, end, effect_start, effect_end = (len(re.sub(r"[][{}]", "", marked[: marked.index(one)])) for one in "{}[]")
    usual = {"modality": "actual", "role": "drives", "direction": "down", "metric": "revenue"}
    label = Link(cause=Span(start, end), effect=Span(effect_start, effect_end), attributes=usual | attributes)
    held = [sentence for sentence in sentences(text) if sentence.touches(label.extent)]
    document = Document(id="a", position="1", text=text, published_at=WEDNESDAY, filing=filing)
    return derive(document, [(label, held[0].joined(held[-1]))], None, load_topics())[0]


@pytest.mark.parametrize(
    ("cause", "topics"),
    [
        ("new import duties", ["tariffs"]),
        ("higher labor and freight costs", ["labour costs", "freight costs"]),
        ("a lack of skilled workers", ["labour shortage"]),
        ("a 16-day partial shutdown of the federal government", ["government shutdown"]),
        ("the shutdown of a plant", ["plant closures"]),
        ("slower sales growth", ["weak sales"]),
        ("COVID-19", ["coronavirus"]),
        ("the company cut its full-year profit forecast", ["guidance cut"]),
        ("a shortage of pallets and locust swarms", ["shortages", "locust swarm"]),
        ("a glut outweighed the sanctions", ["oversupply"]),
        ("worries about global economic growth", ["economic slowdown"]),
        ("rate increases in the latter half", ["higher interest rates"]),
        ("Quelmore's (QLMR) recall", ["recall"]),
        ("several other factors", []),
        ("it", []),
    ],
)
def test_topics(cause, topics):
    assert list(derived(f"[Sales fell] because of {{{cause}}}.").topics) == topics


@pytest.mark.parametrize(
    "cause",
    ["quelvirus", "Quelvirus", "QUELVIRUS-27", "the spread of the quelvirus in Asia", "quelvirus-related closings",
     "fears about the Quelvirus outbreak", "the quelvirus kept shoppers at home"],
)  # fmt: skip
def test_a_word_that_was_never_seen_is_one_topic(cause):
    assert "quelvirus" in derived(f"[Sales fell] because of {{{cause}}}.").topics


def test_a_person_is_no_topic():
    assert derived("Demand is poor, Quelmore said. [Sales fell] because of {Quelmore}.").topics == ()


def test_a_short_form_takes_its_meaning_from_the_article():
    statement = "[Sales fell] because of {worries over the long shutdown}."
    assert derived(f"The government shutdown has ended. {statement}").topics == ("government shutdown",)
    assert "government shutdown" not in derived(f"The mill was idle in May. {statement}").topics


def test_every_shipped_topic_has_one_driver_and_is_found_by_its_name():
    table, topics = word_lists("topics"), load_topics()
    names = [name for entries in table.values() for name in entries]
    assert set(table) <= set(DRIVERS)
    assert len(names) == len(set(names)) > 250
    assert [name for name in names if topics.named(name) != name.lower()] == []


def test_the_users_topics_come_first_and_add_to_the_shipped_ones(topics_file):
    shipped = load_topics().checksum
    topics_file.write_text('[supply]\n"Red Sea" = ["suez diversion"]\n"my tariffs" = ["tariff"]\n', "utf-8-sig")
    found = derived("[Sales fell] on {Suez diversions, tariffs and drought}.").topics
    assert found == ("red sea", "my tariffs", "drought")
    assert load_topics().drivers["red sea"] == "supply"
    assert list(map(load_topics().title, (*found[:2], "opec"))) == ["Red Sea", "My tariffs", "OPEC"]
    assert load_topics().checksum != shipped


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[supply\n", "Cannot read"),
        ("[shipping]\nsuez = []", "shipping is not a driver"),
        ('[supply]\nsuez = "canal"', "'suez' needs a list"),
        ('[supply]\nsuez = [".. canal"]', "'suez' needs a list"),
    ],
)
def test_a_bad_topics_file_is_refused_with_the_cause(topics_file, content, message):
    topics_file.write_text(content)
    with pytest.raises(UserError, match=message):
        load_topics()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Freight rates doubled, the company said. {That} hurt [margins].", "Freight rates doubled"),
        ("OSLO (Reuters) - The mill burned down. {This} cut [output].", "The mill burned down"),
        ("Buyers stayed away in June and {this} hurt [sales].", "Buyers stayed away in June"),
        ("The drought has lasted a year. {It} has cut [harvests].", "The drought"),
        ("The levy starts in May. Ann Lee, an analyst, is wary. She said {they} hurt [sales].", None),
        ("Regulators opposed the merger, saying {it} would hurt [competition].", "the merger"),
        ("New tariffs took effect in May. {They} raised [costs].", "New tariffs"),
        (
            'Acme closed two mills. "We had no choice," its chief said. {The move} cut [output].',
            "Acme closed two mills",
        ),
        ("A strike by dock workers began in May. Talks go on. {The strike} cut [exports].", "A strike by dock workers"),
        ("Acme settles\nAcme sued Harlowe. It plans to merge with it. {The settlement} cut [costs].", "Acme settles"),
        ("A deal\nAcme will buy Harlowe. It will also buy its land. {The deal} cut [costs].", "Acme will buy Harlowe"),
        ("Acme closed a mill. Harlowe closed two. {The moves} cut [output].", None),
        ("Costs rose in May. Rain fell. Trade was dull. {The increase} cut [profit].", None),
        ("Acme shares closed down. {The departures} hurt [sales].", None),
        ("Prices rose.\nRead more: Oil slumps again\n{That} hurt [sales].", "Prices rose"),
        ("Rates rose. {Higher rates} hurt [sales].", None),
        ("Rates rose. {The economy} hurt [sales].", None),
        ("{That} hurt [sales].", None),
    ],
)
def test_what_a_cause_refers_to(text, words):
    assert derived(text).cause_refers_to == words


def test_a_reference_brings_its_topics_and_entities():
    row = derived("Acme Corp (NYSE: ACMX) was hit by new tariffs. {That} hurt [its suppliers].")
    assert (row.topics, row.cause_entities) == (("tariffs",), ("company:ACMX",))


def test_the_increase_is_the_clause_that_rose():
    row = derived("Costs fell, while sales rose 4% in the quarter. [The increase] was due to {demand}.", direction="up")
    assert (row.effect_refers_to, row.horizon, row.change_value) == ("sales rose 4% in the quarter", "quarter", None)


def test_it_stands_for_nothing_in_making_it_harder():
    assert derived("The loan is dear. {High rates} make [it] harder to borrow.").effect_refers_to is None


def test_a_figure_just_past_the_span_is_the_effects():
    assert derived("{The strike} cut [profit] by 5%, while Acme's rose 9%.").change_percent == 5


@pytest.mark.parametrize(
    ("text", "metric", "horizon"),
    [
        ("[The shares fell 5%] after {a weak third quarter}.", "share_price", "day"),
        ("[The shares fell 5% on Tuesday to a three-month low] after {a recall}.", "share_price", "day"),
        ("[The shares fell 5%, the most since 2019], after {a recall}.", "share_price", "day"),
        ("[The shares, up 57% this year, fell 5%] after {a recall}.", "share_price", "day"),
        ("[The shares are up 57% this year] on {strong demand}.", "share_price", "year"),
        ("[The shares have fallen 20% in three months] on {a recall}.", "share_price", "quarter"),
        ("[The shares have doubled since 2019] on {strong demand}.", "share_price", "longer"),
        ("[The shares have fallen 20%] on {a recall}.", "share_price", None),
        ("In March, [the shares fell 20%] after {a recall}.", "share_price", None),
        ("[The shares fell 20% on March 3] after {a recall}.", "share_price", None),
        ("[The shares fell 20%] when {it warned in March}.", "share_price", None),
        ("[Oil fell 2% to $80 a barrel] on {weak demand}.", "market_price", "day"),
        ("[House prices fell 2%] on {weak demand}, data showed on Wednesday.", "market_price", None),
        ("[Third-quarter sales fell 5% from a year earlier] on {weak demand}.", "revenue", "quarter"),
        ("[Sales fell 5% from a year earlier] on {weak demand}.", "revenue", "year"),
        ("Last month, [sales fell] on {weak demand}.", "revenue", "month"),
        ("[Acme reported lower sales on Wednesday] due to {weak demand}.", "revenue", None),
        ("[The 10-year yield fell last week] on {weak data}.", "rates", "week"),
    ],
)
def test_horizons(text, metric, horizon):
    assert derived(text, metric=metric).horizon == horizon


@pytest.mark.parametrize(
    ("effect", "attributes", "polarity", "event"),
    [
        ("Sales fell", {}, "bad", None),
        ("Sales fell", {"role": "offsets"}, "good", None),
        ("Sales did not fall", {"modality": "negated"}, None, None),
        ("Costs rose", {"metric": "cost", "direction": "up"}, "bad", None),
        ("Unemployment fell", {"metric": "economy"}, "good", None),
        ("There were disruptions", {"metric": "other"}, "bad", None),
        ("Growth fell", {"metric": "economy"}, "bad", None),
        ("Net debt fell", {"metric": "cash_debt"}, "good", None),
        ("Yields fell", {"metric": "rates"}, None, None),
        ("Oil prices fell", {"metric": "market_price"}, "bad", None),
        ("Retailers' prices fell", {"metric": "market_price"}, None, None),
        ("Input prices fell", {"metric": "market_price"}, "good", None),
        ("Acme will cut 500 more jobs", {"metric": "action"}, "bad", "layoffs"),
        ("Acme raised its profit forecast", {"metric": "action", "direction": "up"}, "good", "guidance"),
        ("Acme was downgraded", {"metric": "action"}, "bad", "rating_change"),
        ("Acme faces a lawsuit", {"metric": "action", "direction": "none"}, "bad", "lawsuit"),
        ("Acme sued its supplier", {"metric": "action", "direction": "none"}, None, "lawsuit"),
        ("Acme agreed to buy a rival", {"metric": "action", "direction": "none"}, None, "deal"),
    ],
)
def test_polarity_and_event(effect, attributes, polarity, event):
    row = derived(f"[{effect}] because of {{the weather}}.", **attributes)
    assert (row.polarity, row.event) == (polarity, event)


TEASER = "[Oil falls] as {demand cools}"


@pytest.mark.parametrize(
    ("body", "aside"),
    [
        (f"Read more: {TEASER}\nThe mill reopens in May.", True),
        (f"The mill reopens in May. (Related: {TEASER})", True),
        (f"More from Acme News\nWhy phones cost so much\n{TEASER}\nThe mill reopens in May.", True),
        (f"Why phones cost so much\n{TEASER}\nTen gadgets for the summer", True),
        ("This release contains forward-looking statements. {Risks} could hurt [our sales].", True),
        ("Disclaimer: {Trading} can lead to [losses].", True),
        ("The opinions expressed in this column are the author's. {Trading} can lead to [losses].", True),
        ("The views expressed by the strikers do not sway us, it said. {The strike} [cut output].", False),
        (f"{TEASER}\nThe mill reopens in May.", False),
        (f"Related Stories\nWhy phones cost so much\n{TEASER}, traders said.", False),
        (f"Highlights:\nGold is steady\n{TEASER}\nStocks are mixed", False),
        ("More than [500 jobs went] because of {the fire}", False),
        ("Related [costs rose] because of {the fire}.", False),
    ],
)
def test_only_the_article_counts(body, aside):
    assert derived(f"Mill shuts\nThe mill shut on Monday.\n{body}").aside is aside


def test_a_headline_and_a_filings_list_are_no_teasers():
    assert not derived(f"Watch: {TEASER}\nThe mill shut on Monday.").aside
    listed = f"Report\nResults were mixed.\nGold is steady\n{TEASER}\nStocks are mixed"
    assert derived(listed).aside
    assert not derived(listed, filing=Filing(form="10-K")).aside


WORDS = st.sampled_from(
    ["it", "That", "they", "the", "The", "move", "increase", "deal", "said", "saying", ",", ".", '"', "(", ")", "'s",
     "and", "which", "as", "after", "since", "rose", "shares", "up", "by", "5%", "1/2", "May", "0", "Monday", "in",
     "three", "months", "quarter", "Acme", "İ", "--", "of", "to", "tariffs", "\n", "Related:"]
)  # fmt: skip
PHRASES = st.lists(WORDS, max_size=12).map(" ".join)
SPANS = st.sampled_from(["it", "that", "they", "the move", "the deal", "this increase"]) | PHRASES.map("x {}".format)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(PHRASES, SPANS, PHRASES, SPANS, st.sampled_from(["share_price", "action", "revenue", None]))
def test_any_text_gives_columns_from_the_vocabulary(before, cause, between, effect, metric):
    row = derived(f"{before} {{{cause}}} {between} [{effect}]", metric=metric)
    assert row.horizon in (*HORIZONS, None)
    assert row.event in (*EVENTS, None)
    assert (row.cause_refers_to or "") in before
    assert {"it", "that", "they", "this", ""}.isdisjoint(row.topics)


def test_extract_prints_the_new_columns_last_and_skips_teasers():
    statement = "Revenue fell 8% because of higher tariffs"
    text = f"Acme's year\n{statement}.\nRead more: Profit fell 3% because of a strike"
    result = CliRunner().invoke(extract, ["--text", text, "--format", "jsonl"])
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert tuple(rows[0])[-len(DERIVED_COLUMNS) :] == DERIVED_COLUMNS
    assert (rows[0]["change_percent"], rows[0]["topics"]) == (8, ["tariffs"])
    assert all(row["effect_start"] < text.index("Read more") for row in rows)
