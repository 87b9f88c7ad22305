import json
import threading
from datetime import date

import pytest
from sqlalchemy import event, text

from causal_etl.errors import ItemError, NotReady, SourceError
from causal_etl.readers import read
from causal_etl.sources import Context, edgar, edgar_site
from causal_etl.sources.check import check_source
from causal_etl.sources.edgar import EdgarSource
from causal_etl.sources.rate_limit import wait_for_turn
from causal_etl.warehouse.database import connect

AGENT = "Acme Research data@example.com"
DAY = date(2024, 3, 4)
QUARTER = "/Archives/edgar/daily-index/2024/QTR1/"
FILINGS = [(1, "8-K", 1), (2, "8-K", 1), (2, "10-K/A", 2), (3, "10-Q", 3), (3, "4", 4)]
WHOLE = "<SEC-DOCUMENT>\nthe filing\n</SEC-DOCUMENT>\n"


def accession(number):
    return f"0000000009-24-{number:06}"


def path_of(cik, number):
    return f"/Archives/edgar/data/{cik}/{accession(number)}.txt"


def listing(*days):
    return "".join(f'<a href="master.{day:%Y%m%d}.idx">index</a>' for day in days)


@pytest.fixture(autouse=True)
def turns(monkeypatch):
    taken = []
    monkeypatch.setattr(edgar, "wait_for_turn", lambda *arguments: taken.append(arguments))
    return taken


@pytest.fixture
def today(monkeypatch):
    def set_to(day):
        for module in (edgar, edgar_site):
            monkeypatch.setattr(module, "today_in_new_york", lambda: day)

    return set_to


@pytest.fixture
def source(site):
    rows = (
        f"{cik}|A | B INC|{form}|20240304|{path_of(cik, n).removeprefix('/Archives/')}\r\n" for cik, form, n in FILINGS
    )
    site.serve(QUARTER, listing(DAY))
    site.serve(
        QUARTER + "master.20240304.idx", "CIK|Company Name|Form Type|Date Filed|File Name\n---\n" + "".join(rows)
    )
    site.serve("/files/company_tickers.json", json.dumps({"0": {"cik_str": 2, "ticker": "BRK-B"}}))
    for cik, _, number in FILINGS:
        site.serve(path_of(cik, number), WHOLE)
    return lambda **settings: EdgarSource(name="sec", user_agent=AGENT, base_url=site.url, **settings)


@pytest.fixture
def real(shared):
    return lambda name: (shared / "inputs/edgar" / name).read_bytes()


@pytest.mark.parametrize(
    ("settings", "numbers"),
    [
        ({}, [1, 2, 3]),
        ({"amendments": False}, [1, 3]),
        ({"forms": ["10-q", "4"]}, [3, 4]),
        ({"tickers": ["brk.b"]}, [1, 2]),
        ({"tickers": ["BRK-B"], "ciks": ["0000000003"], "forms": ["8-K", "10-Q"]}, [1, 3]),
    ],
)
def test_filters_by_form_and_company_and_takes_each_filing_once(source, take, settings, numbers):
    assert [item.key for item in source(**settings).items(DAY, Context())] == list(map(accession, numbers))


def test_every_request_declares_itself_and_waits_its_turn(site, source, take, turns):
    site.serve(path_of(1, 1), 503, WHOLE)
    assert len(take(source(), DAY)) == 3
    assert {request.headers["User-Agent"] for request in site.requests} == {AGENT}
    assert len(turns) == len(site.requests) == 6


def test_an_unknown_ticker_fails_the_source_after_the_known_ones(source):
    keys = []
    with pytest.raises(SourceError, match="no ticker GONE"):
        for item in source(tickers=["GONE", "BRK.B"]).items(DAY, Context()):
            keys.append(item.key)
    assert len(keys) == 2


def test_check_names_an_unknown_ticker(source, today):
    today(DAY)
    with pytest.raises(SourceError, match="no ticker GONE"):
        check_source(source(tickers=["GONE", "BRK.B"]))


def test_the_real_index_and_listing(site, source, real):
    quarter = "/Archives/edgar/daily-index/2018/QTR4/"
    site.serve(quarter, real("index/daily-index-listing-2018-QTR4.htm"))
    site.serve(quarter + "master.20181231.idx", real("index/master.20181231.idx"))
    rows = [line.split("|") for line in real("index/master.20181231.idx").decode().splitlines() if ".txt" in line]
    assert len(list(source(forms={row[2] for row in rows}).items(date(2018, 12, 31), Context()))) == 1915
    for closed in (5, 24, 25):
        assert list(source().items(date(2018, 12, closed), Context())) == []


def test_an_8k_comes_with_its_earnings_exhibit(site, source, take, real):
    site.serve(path_of(1, 1), real("full_8-K_0001213900-25-032135.txt"))
    (saved,) = take(source(forms=["8-K"]), DAY).values()
    report, *exhibits = read(saved)
    assert report.filing.form == "8-K"
    assert any("financial results" in exhibit.text.lower() for exhibit in exhibits)


@pytest.mark.parametrize(
    "name", ["full_8-K_1998_0001011438-98-000429.txt", "full_10-Q_apple_2000_plaintext_0000912057-00-023442.txt"]
)
def test_old_submissions_count_as_whole(site, source, take, real, name):
    site.serve(path_of(1, 1), real(name))
    assert take(source(forms=["8-K"]), DAY)[accession(1)].read_bytes() == real(name)


@pytest.mark.parametrize("path", [QUARTER, QUARTER + "master.20240304.idx", path_of(1, 1)])
@pytest.mark.parametrize(
    ("status", "page", "advice"),
    [
        (403, "undeclared-automated-tool", "User-Agent.*user_agent"),
        (200, "undeclared-automated-tool", "user_agent"),
        (429, "rate-exceeded", "10 minutes"),
    ],
)
def test_a_refusal_stops_the_source_at_once_and_is_no_holiday(
    site, source, real, today, tmp_path, path, status, page, advice
):
    today(date(2024, 1, 3))  # when a 403 for the quarter's folder would otherwise be ordinary
    site.serve(path, (status, {}, real(f"errors/{page}.html")))
    with pytest.raises(SourceError, match=advice) as raised:
        for item in source().items(DAY, Context()):
            item.fetch(tmp_path / "filing")
    assert not isinstance(raised.value, ItemError)
    assert not (tmp_path / "filing").exists()
    assert site.paths.count(path) == 1


def test_a_run_waits_out_the_block_and_goes_on(site, source, waits, tmp_path):
    block = (429, {}, "<title>SEC.gov | Request Rate Threshold Exceeded</title>")
    site.serve(path_of(1, 1), block, WHOLE)
    site.serve(path_of(2, 2), block)
    items = source().items(DAY, Context(patient=True))
    next(items).fetch(tmp_path / "filing")
    assert (tmp_path / "filing").read_text() == WHOLE
    assert len(waits) == 1 and waits[0] > 600
    with pytest.raises(SourceError, match="blocked this address"):  # but not for ever
        next(items).fetch(tmp_path / "filing")


def test_an_index_asked_for_early_is_not_published_yet(site, source, take, today):
    today(date(2024, 3, 5))
    site.serve(QUARTER, listing(date(2024, 3, 1)), listing(date(2024, 3, 1), DAY))
    with pytest.raises(NotReady, match="not published yet"):
        take(source(), DAY)
    assert len(take(source(), DAY)) == 3


@pytest.mark.parametrize("status", [403, 404])
def test_a_new_quarter_has_no_folder_at_first_but_an_old_one_must(site, source, take, today, status):
    site.serve(QUARTER, status)
    today(date(2024, 1, 2))
    with pytest.raises(NotReady):
        take(source(), date(2024, 1, 2))
    today(date(2024, 6, 1))
    with pytest.raises(SourceError, match=f"answered {status}"):
        take(source(), date(2024, 1, 2))


def test_a_maintenance_page_is_not_a_quarter_of_holidays(site, source, take):
    site.serve(QUARTER, "<html>Back soon</html>")
    with pytest.raises(SourceError, match="lists no master"):
        take(source(), DAY)


def test_closed_days_succeed_with_no_filings(site, source, take, today):
    site.serve(QUARTER, listing(date(2024, 1, 10), date(2024, 1, 12)))
    today(date(2024, 1, 16))
    unannounced, saturday, holiday = (date(2024, 1, day) for day in (11, 13, 15))
    assert [take(source(), day) for day in (unannounced, saturday, holiday)] == [{}, {}, {}]


def test_latest_takes_the_recent_days_that_are_published(site, source, take, today):
    today(date(2024, 3, 6))
    assert len(take(source())) == 3
    assert site.paths.count(QUARTER) == 1


def test_a_submission_that_ends_early_is_fetched_again(site, source, take):
    site.serve(path_of(1, 1), WHOLE[:20], WHOLE)
    assert take(source(), DAY)[accession(1)].read_text() == WHOLE


def test_a_withdrawn_filing_is_set_aside_and_does_not_fail_the_day(site, source, take):
    site.serve(path_of(1, 1), 404)
    (record,) = read(take(source(), DAY)[accession(1)])
    assert record.reason == "withdrawn"


def test_workers_take_turns_through_the_database(database_url):
    """Each worker notes the server's clock while it holds its turn, so load can only widen the gaps."""
    moments = []

    def worker():
        engine = connect(database_url)
        event.listen(engine, "commit", lambda held: moments.append(held.scalar(text("SELECT clock_timestamp()"))))
        for _ in range(3):
            wait_for_turn(engine, "edgar", 20)
        engine.dispose()

    workers = [threading.Thread(target=worker) for _ in range(4)]
    for thread in workers:
        thread.start()
    for thread in workers:
        thread.join()
    assert len(moments) == 12
    assert all((moments[i + 1] - moments[i]).total_seconds() >= 1 / 20 for i in range(11))
