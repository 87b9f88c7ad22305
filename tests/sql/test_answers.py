"""`why`, `exposures`, `topic_trends` and `daily_signals`."""

import random
from datetime import UTC, date, datetime, timedelta

import pytest

from causal_etl.analysis import feedback
from causal_etl.enrich import refresh
from causal_etl.enrich.trading_days import trade_date
from causal_models.spans import Span

PRICE = {"metric": "market_price"}
GOLD_ON_TARIFFS = "{Gold fell} on [tariffs]."


def test_why_counts_stories_and_only_what_is_actual_unless_asked(warehouse, report):
    twice = report.replace("[", "").replace("]", "") + "\n{Gold fell} on [tariffs].\n{Gold slid} on [new tariffs]."
    warehouse.add(twice, "a", **PRICE, url="https://example.com/a")
    warehouse.add(twice, "copy", **PRICE, published_at="2024-03-05 13:00Z")
    warehouse.add("{Gold sank} on [tariffs].", **PRICE, published_at="2024-03-06 23:59Z", confidence=0.5)
    warehouse.add("{Gold eased} on [tariffs].", **PRICE, published_at=None, confidence=0.5)
    warehouse.add("{Gold will fall} on [a recession].", **PRICE, modality="forecast")
    warehouse.add("{Gold rose} on [that].", **PRICE, direction="up")

    def why(*arguments):
        return warehouse.run(f"SELECT topic, impact, stories FROM causal.why({', '.join(arguments)})")

    assert why("'commodity:gold'") == why("'Gold'") == [("tariffs", "down", 3), (None, "up", 1)]
    assert why("'gold'", "NULL", "'2024-03-06'")[0] == ("tariffs", "down", 2)
    assert why("'gold'", "'2024-03-06'") == [("tariffs", "down", 1)]
    assert why("'gold'", "modality => 'forecast'") == [("recession", "down", 1)]
    assert why("'nothing'") == []
    [top] = warehouse.run("SELECT * FROM causal.why('gold') LIMIT 1")
    assert (top.first_published_at, top.url) == (datetime(2024, 3, 5, 12, tzinfo=UTC), "https://example.com/a")
    assert top.quote in twice.translate(dict.fromkeys(map(ord, "[]{}")))


def test_a_chain_runs_through_a_shared_entity_and_carries_its_sign(warehouse):
    warehouse.add("{Oil prices rose} on [sanctions].", **PRICE, direction="up")
    warehouse.add("{Boeing's profit rose} on [lower oil prices].", metric="profit", direction="up")
    warehouse.add("{Chevron's profit fell} on [lower oil prices].", metric="profit")
    warehouse.add("{Walmart's profit fell} on [oil prices].", metric="profit")
    warehouse.add("{Alcoa's sales fell} on [weak orders from Boeing].")
    warehouse.add("{Oil prices fell} on [weak results at Chevron].", **PRICE)
    warehouse.add("{Intel's sales fell} on [that].")
    chains = "SELECT path[2:], polarity FROM causal.exposures('topic:sanctions', :hops)"
    oil, boeing = "commodity:oil", "company:BA"
    within_two = [
        ([oil], "good"), ([oil, boeing], "bad"), ([oil, "company:CVX"], "good"), ([oil, "company:WMT"], None),
    ]  # fmt: skip
    assert [warehouse.run(chains, hops=hops) for hops in (0, 1, 2)] == [[], within_two[:1], within_two]
    assert warehouse.run(chains, hops=9) == [*within_two, ([oil, boeing, "company:AA"], "bad")]
    [(quote, quotes)] = warehouse.run("SELECT quote, quotes FROM causal.exposures('sanctions', 2) OFFSET 1 LIMIT 1")
    assert quotes == ["Oil prices rose on sanctions.", quote] and quote.startswith("Boeing's profit")


def test_usual_is_the_earlier_share_of_this_weeks_news(warehouse):
    for day, causes in (("03-05", ["tariffs", "a recession"]), ("05-07", ["tariffs"] * 3 + ["a drought"] * 5)):
        for number, cause in enumerate(causes):
            warehouse.add(f"{{Sales fell {number}% by {day}}} on [{cause}].", published_at=f"2024-{day} 12:00Z")
    trends = warehouse.run("SELECT topic, stories, usual, surprise FROM causal.topic_trends ORDER BY week, topic")
    assert [row[:3] for row in trends] == [
        ("recession", 1, None),
        ("tariffs", 1, None),
        ("drought", 5, 0),
        ("tariffs", 3, 4),
    ]
    assert trends[2].surprise > trends[0].surprise == 0 > trends[3].surprise


@pytest.mark.parametrize(
    ("known_at", "day"),
    [
        ("2024-03-05 20:59", "2024-03-05"),
        ("2024-03-05 21:00", "2024-03-06"),  # the close, in winter
        ("2024-07-09 20:30", "2024-07-10"),  # and in summer
        ("2024-03-09 12:00", "2024-03-11"),
        ("2024-03-28 22:00", "2024-04-01"),  # Good Friday
        ("2024-11-29 18:30", "2024-12-02"),  # a half day
        ("2012-10-29 12:00", "2012-10-31"),  # Hurricane Sandy
        ("2019-12-31 22:00", "2020-01-02"),
    ],
)
def test_the_trade_date_follows_the_exchanges_calendar(known_at, day):
    assert trade_date(datetime.fromisoformat(known_at + "Z")) == date.fromisoformat(day)


def test_a_signal_falls_on_the_day_that_it_could_be_acted_on(warehouse):
    warehouse.add(GOLD_ON_TARIFFS, **PRICE, published_at="2024-03-05 00:00Z", published_precision="day")
    warehouse.add(
        "{Gold rose} on [tariffs and a recession].", **PRICE, direction="up", published_at="2024-03-08 22:00Z"
    )
    warehouse.add("{Gold slid} on [tariffs].", **PRICE, published_at="2024-06-10 12:00Z")  # 91 days on
    warehouse.add("{Gold eased} on [a drought].", **PRICE, published_at=None)
    warehouse.add("{Gold may fall} on [a drought].", **PRICE, modality="hypothetical")
    signals = "SELECT trade_date::text, stories, good, bad, novel, topics FROM causal.daily_signals ORDER BY 1"
    assert warehouse.run(signals) == [
        ("2024-03-06", 1, 0, 1, 1, ["tariffs"]),
        ("2024-03-11", 1, 1, 0, 1, ["recession", "tariffs"]),
        ("2024-06-10", 1, 0, 1, 1, ["tariffs"]),
    ]


def test_a_rewrite_counts_from_its_own_time_and_leaves_the_earlier_signal(warehouse):
    warehouse.add(GOLD_ON_TARIFFS, "a", **PRICE)
    updated = dict.fromkeys(("updated_at", "first_updated_at"), "2024-06-11 12:00Z")
    document = warehouse.add("{Gold fell} on [a drought].", "a", **PRICE, **updated)
    signals = "SELECT trade_date::text, topics FROM causal.daily_signals ORDER BY 1"
    assert warehouse.run(signals) == [("2024-03-05", ["tariffs"]), ("2024-06-11", ["drought"])]
    warehouse.call(feedback.mark_wrong, document, Span(13, 22), Span(0, 9), author="analyst")
    assert warehouse.run(signals) == [("2024-03-05", ["tariffs"])]


def test_later_news_changes_no_earlier_value_and_the_counts_are_those_of_the_rows(warehouse, report):
    chance, documents = random.Random(0), []
    background = report.replace("[", "").replace("]", "")

    def load_week(monday):
        for number in range(6):
            subject = chance.choice(["Gold", "Oil", "Boeing shares"])
            causes = " and ".join(chance.sample(["tariffs", "a recession", "a drought", "sanctions", "Brexit"], 2))
            line = f"{{{subject} moved {monday.day}.{number}%}} on [{causes}]."
            moment = monday + timedelta(hours=chance.randrange(7 * 24))
            marked = line if number else f"{background}\n{line}"  # one long story, which later copies add to
            documents.append(
                warehouse.add(marked, **PRICE, direction=chance.choice(["up", "down"]), published_at=moment)
            )

    def before(monday):
        trends = "SELECT * FROM causal.topic_trends WHERE week < :day ORDER BY 1, 2"
        signals = "SELECT * FROM causal.daily_signals WHERE trade_date < :day ORDER BY 1, 2"
        return [warehouse.run(query, day=monday.date()) for query in (trends, signals)]

    seen = {}
    for week in (0, 1, 2, 20):
        monday = datetime(2024, 1, 1, tzinfo=UTC) + timedelta(weeks=week)
        seen[monday] = before(monday)
        load_week(monday)
        assert {earlier: before(earlier) for earlier in seen} == seen
    trends, signals = seen[monday]
    assert any(row.usual for row in trends) and {bool(row.novel) for row in signals} == {True, False}

    warehouse.call(refresh.delete_documents, chance.sample(documents, 8))
    assert warehouse.run("SELECT week, topic, stories FROM causal.topic_trends ORDER BY 1, 2") == warehouse.run("""
        SELECT date_trunc('week', published_at)::date, topic, count(DISTINCT story_id)
        FROM causal.cause_effects, unnest(topics) AS topic GROUP BY 1, 2 ORDER BY 1, 2
    """)
