from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causal_etl.readers import ReadOptions
from causal_etl.readers.dates import Dates


def table(*dates):
    return "title,date\n" + "".join(f'Sales fell,"{date}"\n' for date in dates)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Tue, 02 Jan 2024 00:30:00 +0200", "2024-01-01T22:30"),
        ("Tue, 02 Jan 2024 21:00:00 EST", "2024-01-03T02:00"),
        (" 7:51  PM ET Fri, 17 July 2020", "2020-07-17T23:51"),
        ("January 25, 2024 — 03:33 am EST", "2024-01-25T08:33"),
        ("Published Jan. 5, 2024 at 4:15 p.m. ET", "2024-01-05T21:15"),
        ("Tue Jan 02 2024 10:00:00 GMT+0100 (Central European Time)", "2024-01-02T09:00"),
        ("Jan 2, 2024 10:00 AM (ET)", "2024-01-02T15:00"),
        ("Tue, 02 Jan 2024 10:00:00 -0500 (EST)", "2024-01-02T15:00"),
        ("2024-01-02T10:00:00-05:00[America/New_York]", "2024-01-02T15:00"),
        ("2024-01-02 10:00 EST (Eastern Standard Time)", "2024-01-02T15:00"),
        ("2024-01-02 10:00 (updated)", "2024-01-02T10:00"),
        ("2024-01-02 09:30:00 UTC", "2024-01-02T09:30"),
        ("20250131T105709", "2025-01-31T10:57"),
        ("20250131105709", "2025-01-31T10:57"),
        (202401150930, "2024-01-15T09:30"),
        ("2024-01-15T05:00:00Z", "2024-01-15T05:00"),
        ("2024-01-02 10:00 (Eastern Time)", "2024-01-02T15:00"),
        ("2024-07-02 10:00 AM Eastern", "2024-07-02T14:00"),
        ("July 2, 2024 10:00 a.m. London time", "2024-07-02T09:00"),
        ("2024-01-02T10:00[Asia/Tokyo]", "2024-01-02T01:00"),
        ("2024-01-02 10:00:00 America/New_York", "2024-01-02T15:00"),
        ("Thu, 11 Apr 2024 09:15:00 MEST", "2024-04-11T07:15"),
        ("Thu, 04/11/2024 - 09:15", "2024-04-11T09:15"),
        ("Monday 04/11/2024 09:15", "2024-11-04T09:15"),
        (1704187800, "2024-01-02T09:30"),
        (1704187800000, "2024-01-02T09:30"),
        (45293.5, "2024-01-02T12:00"),
        ("1/25/24 3:00 PM", "2024-01-25T15:00"),
    ],
)
def test_times(written, expected):
    assert Dates(ReadOptions()).read(written)[1] == "time"
    assert Dates(ReadOptions()).read(written).at.isoformat(timespec="minutes") == f"{expected}+00:00"


@pytest.mark.parametrize(
    "written", ["2024-01-02", "2024/1/2", 20240102, "2nd January 2024", "02-Jan-24", "2.1.2024", 45293]
)
def test_a_day_stays_that_day_in_any_zone(written):
    assert Dates(ReadOptions(timezone="Asia/Tokyo")).read(written)[:2] == (datetime(2024, 1, 2, tzinfo=UTC), "day")


@pytest.mark.parametrize(
    "written", ["yesterday", "March 2024", "Jan 5", "10:30 Monday", "2024-02-30", "2024-01-02 9:30 XYZ"]
)
def test_a_partial_or_impossible_date_is_never_completed(outcomes, written):
    assert outcomes("a.csv", table(written)) == ["bad_date"]


@pytest.mark.parametrize("written", ["240102", "2024-01-02 10:00 (Harbour Time)", "2024-01-02T10:00[Asia/Nowhere]"])
def test_an_order_or_a_zone_is_never_guessed(outcomes, written):
    assert outcomes("a.csv", table(written)) == ["bad_date"]


def test_a_time_column_replaces_the_midnight_of_an_exported_day(items):
    [document] = items("a.csv", "title,date,time\nSales fell,2024-01-02 00:00:00,10:30\n")
    assert document.published_at == datetime(2024, 1, 2, 10, 30, tzinfo=UTC)


def test_a_blank_date_is_unknown(items):
    assert [document.published_at for document in items("a.csv", table("", "N/A", "NaT"))] == [None] * 3


@pytest.mark.parametrize(("last", "month"), [("25/02/2024", 2), ("02/25/2024", 1)])
def test_the_whole_column_settles_day_or_month_first(items, last, month):
    documents = items("a.csv", table(*["01/02/2024"] * 500, last))
    assert {document.published_at.month for document in documents[:-1]} == {month}


@pytest.mark.parametrize("others", [[], ["25/02/2024", "02/25/2024"]])
def test_an_unsettled_column_names_the_setting(items, others):
    rejected = items("a.csv", table("01/02/2024", *others))[0]
    assert (rejected.reason, rejected.position) == ("ambiguous_date", "line 2")
    assert "01/02/2024" in rejected.detail and "day_first" in rejected.detail
    assert items("a.csv", table("01/02/2024"), day_first=True)[0].published_at.month == 2


@pytest.mark.parametrize("clock", ["Time", "Publish Time"])
def test_a_time_column_and_a_zone_complete_the_date(items, clock):
    [document] = items("a.csv", f"Date,{clock},Headline\n2024-07-01,21:30,Sales fell\n", timezone="America/New_York")
    assert document.published_at == datetime(2024, 7, 2, 1, 30, tzinfo=UTC)


def test_an_update_day_counts_from_its_end(items):
    [document] = items("a.csv", "title,updated\nSales fell,2024-07-01\n")
    assert document.updated_at == datetime(2024, 7, 1, 23, 59, 59, tzinfo=UTC)


@settings(derandomize=True, deadline=None)
@given(
    st.integers(86400 * 366 * 4, 2**31).map(lambda seconds: datetime.fromtimestamp(seconds, UTC)),
    st.sampled_from(["%Y-%m-%dT%H:%M:%SZ", "%a, %d %b %Y %H:%M:%S %z", "%B %d, %Y %I:%M:%S %p", "%d.%m.%Y %H:%M:%S"]),
)
def test_any_time_reads_back(moment, pattern):
    assert Dates(ReadOptions()).read(moment.strftime(pattern)).at == moment


@pytest.mark.parametrize(
    "written", ["2024-01-15 00:00:00", "2024-01-15T00:00:00Z", "2024-01-15T00:00:00-05:00", 1705276800]
)
def test_a_midnight_is_a_day(items, written):
    [document] = items("a.csv", table(written), timezone="Asia/Tokyo")
    assert (document.published_at, document.published_precision) == (datetime(2024, 1, 15, tzinfo=UTC), "day")


def test_a_column_of_new_york_midnights_in_utc_holds_days(items):
    midnights = ["2024-01-15T05:00:00Z", "2024-07-15T04:00:00Z"]
    assert [
        (item.published_at.isoformat(), item.published_precision) for item in items("a.csv", table(*midnights))
    ] == [
        ("2024-01-15T00:00:00+00:00", "day"),
        ("2024-07-15T00:00:00+00:00", "day"),
    ]
    assert {item.published_precision for item in items("a.csv", table(*midnights, "2024-07-15T09:12:00Z"))} == {"time"}


def test_of_an_hour_that_the_clocks_repeat_the_later_is_taken(items):
    [document] = items("a.csv", table("2024-11-03 01:30"), timezone="America/New_York")
    assert document.published_at == datetime(2024, 11, 3, 6, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Date (ET)", "2024-07-02 16:05"),
        ("Date [EST]", "2024-07-02 16:05"),
        ("published_et", "2024-07-02 16:05"),
        ("publishedAtET", "2024-07-02 16:05"),
        ("Timestamp (US/Eastern)", "2024-07-02 16:05"),
        ("Date (GMT-4)", "2024-07-02 16:05"),
        ("Date,Time (New York)", "2024-07-02,4:05 PM"),
        ("Date,Time Eastern", "2024-07-02,16:05"),
        ("Release Date,Release Time (CET)", "2024-07-02,22:05"),
        ("date,time,timezone", "2024-07-02,16:05,America/New_York"),
        ("date,tz", "2024-07-02 16:05,EDT"),
        ("date,Time Zone", "2024-07-02 16:05,Eastern Time (US & Canada)"),
        ("date,utc_offset", "2024-07-02 16:05,-04:00"),
        ("date,timezone", "2024-07-02T20:05Z,America/New_York"),
        ("date,date_gmt", "2024-07-02 16:05,2024-07-02 20:05"),
        ("published,timestamp_utc", "2024-07-02 16:05,2024-07-02 20:05"),
        ("Local Time,UTC Time", "2024-07-02 16:05,2024-07-02 20:05"),
        ("Date,Time,Time (UTC)", "2024-07-03,05:05,20:05"),
        ("published,timestamp", "2024-07-02 16:05,1719950700"),
        ("publication_date,publication_datetime", "1719878400000,1719950700000"),
    ],
)
def test_a_zone_is_taken_from_wherever_the_table_has_it(items, header, cells):
    [document] = items("a.csv", f"headline,{header}\nSales fell,{cells}\n", timezone="Asia/Tokyo")
    assert document.published_at == datetime(2024, 7, 2, 20, 5, tzinfo=UTC)


def test_an_unknown_zone_in_its_own_column_is_refused(outcomes):
    assert outcomes("a.csv", "title,date,timezone\nSales fell,2024-07-02 16:05,Harbour\n") == ["bad_date"]


def test_the_time_of_a_draft_or_of_a_later_crawl_does_not_replace_the_day(items):
    content = "title,published,created_at,timestamp\nSales fell,2024-07-02,2024-07-02T06:00Z,2024-07-09T06:00Z\n"
    assert items("a.csv", content)[0].published_precision == "day"
