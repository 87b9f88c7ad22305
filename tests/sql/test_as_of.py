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


def test_thousands_of_revisions_do_not_stall_a_back_test(warehouse):
    first = warehouse.add(RAIN, "a", updated_at="2024-03-05 12:00Z", first_updated_at="2024-03-05 12:00Z")
    [copied] = warehouse.column("""
        SELECT string_agg(quote_ident(attname), ', ') FROM pg_attribute
        WHERE attrelid = 'causal.statements'::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
            AND attname NOT IN ('statement_id', 'extraction_id', 'document_id', 'repeats', 'shown')
    """)
    warehouse.run(
        f"""
        INSERT INTO causal.documents (
            identity, revision, text_hash, external_id, source, file_id, position, run_id, text, tickers, sections,
            published_at, published_precision, updated_at, first_updated_at, first_seen_at
        )
        SELECT identity, n, n, n, source, file_id, position, run_id, text, tickers, sections,
            published_at, published_precision, updated_at + later, updated_at + later, first_seen_at + later
        FROM causal.documents, generate_series(2, 2000) AS n, make_interval(mins => n) AS later;
        INSERT INTO causal.story_members (document_id, story_id)
        SELECT d.document_id, story_id FROM causal.documents d, causal.story_members WHERE revision > 1;
        INSERT INTO causal.extractions (document_id, model_version, run_id, extracted_at)
        SELECT document_id, 'first', 1, first_seen_at FROM causal.documents WHERE revision > 1;
        INSERT INTO causal.statements (extraction_id, document_id, repeats, shown, {copied})
        SELECT later.*, statement_id, false, {copied} FROM (
            SELECT extraction_id, document_id FROM causal.extractions WHERE document_id <> :first
        ) later, causal.statements;
        ANALYZE
        """,
        first=first,
    )
    query = "SET LOCAL statement_timeout = '10s'; SELECT document, copies FROM causal.cause_effects_as_of(:at, :clock)"
    for at, clock in (("2024-03-06 04:40Z", "published"), ("2024-06-01 16:40Z", "seen")):
        assert warehouse.run(query, at=at, clock=clock) == [("1000", 1)]
        assert warehouse.run(query, at="infinity", clock=clock) == [("2000", 1)]
