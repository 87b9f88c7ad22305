import csv
import io
from urllib.parse import parse_qsl

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causal_etl.explorer import matching
from causal_etl.explorer.filters import Filters

CAUSES = "//blockquote/mark[@class='cause']/text()"


@pytest.fixture
def news(warehouse):
    ford = {"company": "Ford Motor Co", "cik": 37996, "tickers": ["F"]}
    warehouse.add("Cars\n{Margins fell} on [tariffs].", published_at="2024-03-05 23:59Z", metric="margin", **ford)
    warehouse.add(
        "Cases\n{Sales rose} on [a weak dollar].", published_at="2024-03-06 00:00Z", direction="up",
        drivers=["currency", "demand"], company="Forwick Cases Inc", cik=9999991, tickers=["FORD"],
    )  # fmt: skip
    warehouse.add("Risks\n[Floods] may cut {output}.", published_at=None, modality="hypothetical", company="Éclair SA")
    warehouse.add("Offsets\n{Sales fell}, offset by [prices].", published_at="2023-01-01Z", role="offsets")
    return warehouse


def test_each_filter_narrows_the_results_which_run_from_newest_to_undated(news, page_at):
    expected = [
        ({}, ["a weak dollar", "tariffs", "prices", "Floods"]),
        ({"q": "", "since": "", "driver": ""}, ["a weak dollar", "tariffs", "prices", "Floods"]),
        ({"q": "tariff"}, ["tariffs"]),
        ({"q": '"weak dollar" or risks'}, ["a weak dollar", "Floods"]),
        ({"q": "'; DROP TABLE causal.statements; -- %s :q"}, []),
        ({"since": "2024-03-06"}, ["a weak dollar"]),
        ({"since": "2024-03-05", "until": "2024-03-05"}, ["tariffs"]),
        ({"driver": "currency"}, ["a weak dollar"]),
        ({"metric": "margin"}, ["tariffs"]),
        ({"direction": "up"}, ["a weak dollar"]),
        ({"impact": "up"}, ["a weak dollar", "prices"]),
        ({"modality": "hypothetical"}, ["Floods"]),
        ({"kind": "quantified"}, []),
        ({"company": "FORD"}, ["a weak dollar"]),
        ({"company": "FORD.O"}, ["a weak dollar"]),
        ({"company": "Ford"}, ["tariffs"]),
        ({"company": "ford motor company"}, ["tariffs"]),
        ({"company": "f"}, ["tariffs"]),
        ({"company": "0000037996"}, ["tariffs"]),
        ({"company": "forw"}, ["a weak dollar"]),
        ({"company": "Éclair"}, ["Floods"]),
        ({"company": "Forwik"}, ["a weak dollar"]),
        ({"company": "Quellco"}, []),
        ({"q": '"sales rose on"'}, ["a weak dollar"]),
        ({"q": '"sales up"'}, []),
        ({"company": "%"}, []),
    ]
    assert [query for query, causes in expected if page_at("/statements", **query).xpath(CAUSES) != causes] == []


def test_companies_are_suggested_by_the_start_of_their_name(news, page_at):
    assert page_at("/companies", start="for").xpath("//option/@value") == ["FORD", "F"]


@pytest.mark.parametrize("most_listed", [1000, 60])
def test_pages_give_each_statement_once_whether_or_not_all_were_counted(warehouse, page_at, monkeypatch, most_listed):
    monkeypatch.setattr(matching, "MOST_LISTED", most_listed)
    for day, published_at in enumerate(["2024-03-07Z", "2024-03-06Z", "2024-03-06Z", None]):
        lines = (f"{{Line {day}x{line} fell}} on [cause {day}x{line}]." for line in range(17))
        warehouse.add("\n".join(lines), published_at=published_at)
    listed = [cause for page in (1, 2, 3) for cause in page_at("/statements", page=page).xpath(CAUSES)]
    assert listed == [f"cause {day}x{line}" for day in (0, 2, 1, 3) for line in range(17)]


def test_dates_say_how_many_undated_stories_they_leave_out(news, page_at):
    [link] = page_at("/statements", since="2024-01-01").xpath("//*[@class='notice']/a")
    assert (link.text, page_at(link.get("href")).xpath(CAUSES)) == ("1 undated story", ["Floods"])
    assert not page_at("/statements", since="2024-01-01", q="tariffs").xpath("//*[@class='notice']")


def test_text_that_a_spreadsheet_would_alter_is_exported_as_text(warehouse, client):
    altered = ["00123", "1E5", "12345678901234567", "3-4", "MAR1", "1.50", "TRUE"]
    unaltered = ["123", "2024-03-05", "a1"]
    for place, name in enumerate(altered + unaltered):
        warehouse.add(f"{{Line {place} fell}} on [rain].", name)
    rows = csv.DictReader(io.StringIO(client.get("/export.csv").content.decode("utf-8-sig")))
    assert {row["document"] for row in rows} == {*(f"'{name}" for name in altered), *unaltered}


def test_the_export_has_every_match_and_no_formulas(news, client):
    news.add('=HYPERLINK("x")\n[=1+1 “deals”] lifted {@sales}.', published_at="2025-01-01Z")
    body = client.get("/export.csv", params={"driver": "demand", "page": 2}).content
    rows = list(csv.DictReader(io.StringIO(body.decode("utf-8-sig"))))
    assert body.startswith(b"\xef\xbb\xbf")
    assert list(rows[0]) == list(news.run("SELECT * FROM causal.cause_effects")[0]._fields)
    assert [row["cause"] for row in rows] == ["'=1+1 “deals”", "a weak dollar", "tariffs", "prices", "Floods"]
    assert (rows[0]["title"], rows[0]["effect"]) == ('\'=HYPERLINK("x")', "'@sales")
    assert rows[0]["published_at"] == "2025-01-01 00:00:00+00:00"


def test_bad_requests_are_refused_with_the_cause(client):
    for path, status, cause in [
        ("/statements?driver=luck", 422, "The driver must be one of demand"),
        ("/statements?since=yesterday", 422, "From must be a date"),
        ("/statements?until=9999-12-31", 422, "To must be a date"),
        ("/statements?since=2024-03-02&until=2024-03-01", 422, "From is later than To"),
        ("/statements?q=a%00b", 422, "The search holds a character"),
        ("/statements?page=0", 422, "The page must be at least 1."),
        ("/documents/99999999999999999999", 422, "The document id is too large."),
        ("/runs/7", 404, "no run 7"),
        ("/documents/7", 404, "no document 7"),
        ("/static/missing.js", 404, "Not Found"),
    ]:
        for accept in ("text/html", "*/*"):
            answer = client.get(path, headers={"Accept": accept})
            assert (answer.status_code, cause in answer.text) == (status, True), path


def test_an_empty_warehouse_shows_every_page(page_at):
    for path in ("/", "/feedback", "/statements", "/runs", "/coverage", "/quarantine"):
        assert page_at(path).xpath("//*[@class='empty']/h2"), path
    assert "Nothing to chart" in page_at("/charts").text_content()


@settings(derandomize=True, max_examples=50)
@given(st.text(st.characters(exclude_categories=["Cs", "Cc"]), min_size=1, max_size=30), st.dates())
def test_filters_survive_the_url(words, day):
    filters = Filters(q=words, company=words, since=day.replace(year=2024))
    assert Filters(**dict(parse_qsl(filters.query))) == filters
