import random
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causal_etl.explorer import charts, matching
from causal_etl.explorer.periods import periods, unit_for
from tests.analysis.conftest import relations_in


@pytest.fixture
def news(warehouse):
    """Stories with several statements, drivers and metrics each. Some have no date."""
    chance = random.Random(0)
    for story in range(10):
        lines = [f"{{Line {story}x{line} fell}} on [cause {story}x{line}]." for line in range(3)]
        day = chance.choice([None, "2024-03-03 23:59Z", "2024-03-04 00:00Z", "2024-05-20Z"])
        relations = [
            row | {"drivers": chance.sample(["demand", "costs", "tax", "rates"], 2),
                   "metric": chance.choice(["cost", "tax"]),
                   "modality": chance.choice(["actual", "actual", "forecast"])}
            for row in relations_in("\n".join(lines), {})
        ]  # fmt: skip
        warehouse.store(warehouse.load("\n".join(lines), published_at=day), relations)


def test_every_number_is_the_number_of_stories_that_it_opens(news, page_at, follow_numbers, monkeypatch):
    monkeypatch.setattr(charts, "NAMED_DRIVERS", 2)
    assert page_at("/charts").xpath("//th[@data-colour]/text()")[-1] == "the rest"
    for query in ({}, {"since": "2024-03-03", "until": "2024-03-05", "metric": "tax"}, {"driver": "tax,rates"}):
        assert follow_numbers(page_at("/charts", **query)) > 5


def test_too_many_statements_are_charted_for_the_latest_whole_days(news, page_at, follow_numbers, monkeypatch):
    monkeypatch.setattr(matching, "MOST_COUNTED", 10)
    page = page_at("/charts")
    assert "starts on" in page.xpath("string(//*[@class='notice'])")
    assert follow_numbers(page)
    [earlier] = page.xpath("//a[.='Earlier days']/@href")
    assert "3 Mar 2024" in page_at(earlier.replace("statements", "charts")).text_content()
    assert page_at("/statements").xpath("string(//*[@id='count'])") == "More than 10 statements"


@settings(derandomize=True, max_examples=50)
@given(st.integers(1900, 2100), st.integers(0, 20_000))
def test_periods_cover_each_day_once_and_are_few(year, days):
    first = date(year, 1, 1)
    last = first + timedelta(days=days)
    cut = list(periods(unit_for(first, last), first, last))
    assert [period.first for period in cut] == [first] + [period.last + timedelta(days=1) for period in cut[:-1]]
    assert cut[-1].first <= last <= cut[-1].last
    assert len(cut) <= 65
