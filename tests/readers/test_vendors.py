"""Times, fields and transcripts as vendors and their libraries write them."""

import json

import pytest

TITLE, BODY = "Norvale slides", "Norvale sales fell 4% because orders slowed in the second half of the year."
MORE = "We expect demand to recover next year as customers run down their stocks."
LOCAL = "2024-01-02 16:05"


def record(**fields):
    return json.dumps({"title": TITLE, "text": BODY} | fields)


@pytest.mark.parametrize(
    "fields",
    [
        {"published": {"date": LOCAL, "timezone_type": 3, "timezone": "America/New_York"}},
        {"publishedAt": {"_seconds": 1704229500, "_nanoseconds": 0}},
        {"date": {"$date": {"$numberLong": "1704229500000"}}},
        {"date": "/Date(1704229500000-0500)/"},
        {"date": LOCAL, "gmtoffset": -18000},
        {"date": "2024-01-03 02:35", "utc_offset": 5.5},
        {"date": LOCAL, "exchange_timezone": "America/New_York"},
        {"pubDate": "2024-01-02 21:05", "pubDateTZ": "UTC"},
        {"local_time": LOCAL, "utc": "2024-01-02 21:05"},
        {"date": LOCAL, "created_utc": 1704229500},
        {"date": "2024-01-02T10:00Z", "embargoed": "2024-01-02T21:05Z"},
        {"date": "2023-12-31", "filed_at": "2024-01-02T21:05Z"},
        {"Date (Toronto)": "2024-01-02 1605"},
        {"Date (Dubai time)": "3 January 2024 01h05"},
        {"Date (dd/mm/yyyy)": "02/01/2024 21:05 UTC"},
        {"Date (MM.DD.YYYY)": "01.02.2024 21:05 UTC"},
    ],
)
def test_a_record_has_its_moment(items, fields):
    [document] = items("a.json", record(**fields))
    assert (f"{document.published_at:%F %R}", document.zone_assumed) == ("2024-01-02 21:05", False)


@pytest.mark.parametrize(
    ("fields", "zone", "utc"),
    [
        ({"date": "2024-07-02 16:05 CST"}, "Asia/Shanghai", "08:05"),
        ({"Date (CST)": "2024-07-02 16:05"}, "Asia/Shanghai", "08:05"),
        ({"date": "2024-07-02 16:05", "tz": "IST"}, "Europe/Dublin", "15:05"),
        ({"date": "2024-07-02 16:05 IST"}, "Asia/Kolkata", "10:35"),
        ({"date": "2024-01-02 16:05 CST"}, "Europe/Dublin", "22:05"),
    ],
)
def test_the_setting_settles_an_abbreviation_that_its_zone_uses(items, fields, zone, utc):
    [document] = items("a.json", record(**fields), timezone=zone)
    assert (f"{document.published_at:%R}", document.zone_assumed) == (utc, False)


def test_back_tests_wait_for_an_ist_that_may_be_irelands(items):
    [document] = items("a.json", record(date="2024-07-02 16:05 IST"))
    assert (f"{document.published_at:%R}", document.zone_assumed) == ("10:35", True)


def test_a_caption_may_give_the_zone(items):
    rows = f"<tr><th>Date</th><th>Headline</th></tr><tr><td>{LOCAL}</td><td>{TITLE}</td></tr>"
    assert items("a.xls", f"<table><caption>Times are US Eastern</caption>{rows}</table>")[0].published_at.hour == 21


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({"text": "Click here to read on", "description": BODY}, "description"),
        ({"entities": [{"symbol": "NRV", "name": "Norvale"}]}, "entities"),
        ({"Date (GST)": LOCAL}, "Date (GST)"),
    ],
)
def test_what_is_left_is_named(unread, fields, name):
    assert unread("a.json", record(**fields)) == [name]


def test_the_fuller_summary_is_read_and_a_cancelled_record_is_not(outcomes):
    assert outcomes("a.json", record(text="", summary="Sales are down.", description=BODY)) == [f"{TITLE}\n{BODY}"]
    assert outcomes("a.json", record(pubstatus="canceled")) == ["withdrawn"]


@pytest.mark.parametrize("header", [[], [["date", "title", "text"]]])
def test_arrays_are_rows(items, header):
    rows = [*header, ["2024-01-02", "Norvale slides again", BODY]]
    for value in (rows, {"range": "A1:C2", "values": rows}):
        [document] = items("a.json", json.dumps(value))
        assert (document.text, document.published_at.day) == (f"Norvale slides again\n{BODY}", 2)


ANN, BO = {"speaker": "Ann Vale", "text": BODY}, {"speaker": "Bo Lind", "sentences": [{"text": MORE}]}


@pytest.mark.parametrize(
    "turns",
    [
        {"sections": [{"name": "Prepared Remarks", "turns": [ANN]}, {"name": "Q&A", "turns": [BO]}]},
        {"presentation": [ANN], "qa": [{"question": BO}]},
    ],
)
def test_turns_may_be_grouped(items, turns):
    [call] = items("a.json", json.dumps({"call_date": "2024-01-02", "call_time": "17:00 ET"} | turns))
    assert (call.text, call.published_at.hour) == (f"{BODY}\n{MORE}", 22)
    assert [(each.name, each.heading) for each in call.sections] == [
        ("Prepared remarks", "Ann Vale"),
        ("Q&A", "Bo Lind"),
    ]


@pytest.mark.parametrize(
    ("top", "first", "second", "speakers"),
    [
        ("Norvale Inc (NRV) Q4 2023 Earnings Conference Call January 2, 2024 5:00 PM ET",
         "Ann Vale\n", "Bo Lind\nGoldman Sachs\n", ["Ann Vale", "Bo Lind"]),
        ("Norvale Inc\nFourth Quarter 2023 Results\nConference Call\nTuesday, 2nd January 2024, 22:00 GMT",
         "[Ann Vale, CFO]\n", "[Bo Lind, Analyst]\n", ["Ann Vale", "Bo Lind"]),
        ("Norvale Inc Q4 2023 Earnings Call\nDate: 2024-01-02 17:00 ET", "CEO: ", "Speaker 2: ", ["CEO", "Speaker 2"]),
    ],
)  # fmt: skip
def test_a_call_has_its_company_time_and_speakers(items, top, first, second, speakers):
    [call] = items("a.txt", f"{top}\n\nOperator: Good day.\n\n{first}{BODY}\n\n{second}{MORE}\n")
    assert (call.filing.company, f"{call.published_at:%F %R}") == ("Norvale Inc", "2024-01-02 22:00")
    assert [each.heading for each in call.sections if each.heading] == ["Operator", *speakers]


def test_a_release_may_name_its_company_above_its_title(items):
    text = f"2 January 2024\n\nHarlowe plc\n\nHalf-year results\n\n{BODY}\n\nForward-looking statements\n\n{MORE}"
    [release] = items("a.txt", text)
    assert (release.filing.company, release.published_at.day) == ("Harlowe plc", 2)


def test_mail_keeps_what_only_looks_like_its_furniture(outcomes, unread):
    text = ">5% of users manage subscriptions in the app, and it sold 100@12.50 in May."
    mail = f"From: a@wire.example\nDate: Dienstag, 2. Januar\n\n{text}"
    assert (outcomes("a.eml", mail), unread("a.eml", mail)) == ([text], ["Date"])


def test_foreign_names_do_not_make_a_headline_foreign(outcomes):
    for english in ("Société Générale profits rise", "Banco de la Nación expands", "Telefónica cuts dividend"):
        assert outcomes("a.txt", english) == [english]
