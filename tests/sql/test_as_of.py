from datetime import datetime, timedelta

import pytest
from sqlalchemy.exc import DataError

from causal_etl.analysis import feedback
from causal_etl.analysis.labels import Label

RAIN, SNOW = "{Sales fell} on [rain].", "{Sales fell} on [snow]."


@pytest.fixture
def as_of(warehouse):
    def causes(moment, clock):
        query = "SELECT cause FROM causal.cause_effects_as_of(:moment, :clock) ORDER BY 1"
        return warehouse.column(query, moment=moment, clock=clock)

    return causes


def test_the_two_clocks(warehouse, as_of):
    warehouse.add(RAIN, published_at="2024-03-05 12:00Z", first_seen_at="2024-06-01 00:00Z", at="2024-06-01 01:00Z")
    warehouse.add(SNOW, published_at=None)
    assert as_of("2024-03-05 11:59Z", "published") == as_of("2024-06-01 00:30Z", "seen") == []
    assert as_of("2024-03-05 12:00Z", "published") == as_of("2030-01-01Z", "published") == ["rain"]
    assert as_of("2024-06-01 01:00Z", "seen") == ["rain", "snow"]
    with pytest.raises(DataError, match="clock"):
        as_of("2024-06-01Z", "publishd")


@pytest.mark.parametrize(
    ("seen", "known"), [("06-01 00", "03-06 12"), ("03-06 02", "03-06 02"), ("03-05 09", "03-06 00")]
)
def test_a_date_with_no_time_counts_once_that_day_is_over_everywhere(warehouse, as_of, seen, known):
    warehouse.add(RAIN, published_at="2024-03-05 00:00Z", published_precision="day", first_seen_at=f"2024-{seen}:00Z")
    moment = datetime.fromisoformat(f"2024-{known}:00Z")
    assert as_of(moment - timedelta(seconds=1), "published") == []
    assert as_of(moment, "published") == ["rain"]


@pytest.mark.parametrize("updated_at", ["2024-06-09 00:00Z", None])
def test_a_later_revision_never_leaks_in(warehouse, as_of, updated_at):
    warehouse.add(RAIN, "a")
    warehouse.add(SNOW, "a", updated_at=updated_at, first_seen_at="2024-06-09 00:00Z", at="2024-06-09 01:00Z")
    for clock in ("seen", "published"):
        assert as_of("2024-06-08Z", clock) == ["rain"]
        assert as_of("2024-06-10Z", clock) == ["snow"]


def test_a_later_copy_adds_no_statement_and_no_count(warehouse, report):
    warehouse.add(report, "a")
    warehouse.add(report + "\n{Costs rose} on [steel].", "b", published_at="2024-03-07 12:00Z")
    query = "SELECT document, copies FROM causal.cause_effects_as_of(:moment, 'published') ORDER BY 1"
    assert warehouse.run(query, moment="2024-03-06Z") == [("a", 1)]
    assert warehouse.run(query, moment="2024-03-08Z") == [("a", 2), ("b", 2)]


def test_the_seen_clock_uses_the_model_and_the_feedback_of_the_time(warehouse, as_of):
    document = warehouse.add("{Sales fell} on [rain] and snow.")
    warehouse.activate("second", at="2024-07-01Z")
    warehouse.extract(document, "{Sales fell} on rain and [snow].", "second", at="2024-07-02Z")
    warehouse.activate("first", at="2024-08-01Z")
    (row,) = warehouse.run("SELECT * FROM causal.cause_effects")
    warehouse.call(feedback.mark_wrong, document, *Label.from_row(row).spans, author="analyst")
    moments = ["2024-07-01 12:00Z", "2024-07-03Z", "2024-08-02Z", "infinity"]
    assert [as_of(moment, "seen") for moment in moments] == [["rain"], ["snow"], ["rain"], []]
