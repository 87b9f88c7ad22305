import csv
import io
import json
from dataclasses import replace
from datetime import UTC, datetime

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from causal_etl.readers.tables import json_records

HEADER = ["id", "title", "published_at", "body"]
ROWS = [
    ["1", "Café Müller’s margin falls", "2024-01-02T09:30:00Z", 'Milk rose 3,5%; "it hurts," they said.'],
    ["2", "Acme cuts its outlook", "2024-01-15T10:00:00Z", "Demand weakened.\nThe company cut its outlook."],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
EXPECTED = [(row[0], datetime.fromisoformat(row[2]), f"{row[1]}\n{row[3]}") for row in ROWS]


def as_csv(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def as_xlsx(*sheets):
    book, saved = openpyxl.Workbook(write_only=True), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def as_parquet(records):
    saved = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), saved)
    return saved.getvalue()


SAVED = {
    "plain.csv": as_csv(),
    "bom.csv": as_csv().encode("utf-8-sig"),
    "windows.csv": as_csv(delimiter=";").encode("cp1252"),
    "excel-unicode.txt": as_csv(delimiter="\t").encode("utf-16"),
    "pipes": as_csv(delimiter="|", quoting=csv.QUOTE_ALL),
    "old-mac.csv": as_csv(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "spark.csv": as_csv(doublequote=False, escapechar="\\", quoting=csv.QUOTE_ALL),
    "titled.csv": as_csv([["News"], ["Exported", "today"], [], HEADER, ROWS[0], ["", "", "", ""], HEADER, ROWS[1]]),
    "renamed.csv": as_csv([[" ID", "Article Title", "Publication Date (UTC)", "FULL_TEXT "], *ROWS]),
    "lines.jsonl": "\ufeff" + as_lines(RECORDS) + "\n",
    "lines.json": as_lines(RECORDS),
    "array.json": json.dumps(RECORDS, indent=2),
    "envelope.json": json.dumps({"title": "Search", "response": {"docs": []}, "results": RECORDS}),
    "pages.jsonl": as_lines({"status": "ok", "articles": [record]} for record in RECORDS),
    "keyed.json": json.dumps({record["id"]: record for record in RECORDS}),
    "elastic.json": json.dumps({"hits": {"hits": [{"_source": record} for record in RECORDS]}}),
    "pandas.json": json.dumps({name: {str(n): record[name] for n, record in enumerate(RECORDS)} for name in HEADER}),
    "pandas-split.json": json.dumps({"columns": HEADER, "index": [0, 1], "data": ROWS}),
    "book.xlsx": as_xlsx([["Prices"], [1.5]], [["Weekly news"], [], [None, *HEADER], *([None, *row] for row in ROWS)]),
    "table.parquet": as_parquet(RECORDS),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_gives_the_same_documents_however_it_was_saved(items, name):
    assert [(item.id, item.published_at, item.text) for item in items(name, SAVED[name])] == EXPECTED


@pytest.mark.parametrize("name", ["array.json", "envelope.json", "elastic.json"])
def test_large_json_is_streamed_to_the_same_documents(items, monkeypatch, name):
    whole = items(name, SAVED[name])
    monkeypatch.setattr(json_records, "_PARSED_WHOLE", 0)
    assert items(name, SAVED[name].encode("utf-16")) == whole
    assert items(name, SAVED[name][:-20])[-1].reason == "bad_json"


def test_an_accent_far_into_a_windows_file_is_read(outcomes):
    content = "title,notes\n" + f"The old story,{'x' * 600_000}\n" * 2 + "The café’s sales fell,\n"
    assert outcomes("a.csv", content.encode("cp1252"))[-1] == "The café’s sales fell"


def test_nul_characters_go_and_every_record_loads(outcomes):
    records = [{"title": "Oil\0 rose", "body": "It\0 rose."}, {"title": "The end"}]
    assert outcomes("a.jsonl", as_lines(records)) == ["Oil rose\nIt rose.", "The end"]


def test_a_bad_line_costs_only_itself(items):
    found = items("a.jsonl", '{"title": "Oil ro\n{"title": "Oil rose"}\n7\n{"title": ""}\n{"price": 1}\n')
    assert [(item.position, getattr(item, "reason", None)) for item in found] == [
        ("line 1", "bad_json"),
        ("line 2", None),
        ("line 3", "bad_record"),
        ("line 4", "no_text"),
        ("line 5", "no_text_column"),
    ]


def test_a_broken_row_does_not_swallow_the_next(outcomes):
    content = 'id,title\n1,"Never closed\n2,Oil rose\n3,"Gold, too"\n4,One, two\n'
    assert outcomes("a.csv", content) == ["bad_row", "Oil rose", "Gold, too", "bad_row"]


def test_unknown_columns_are_named_and_a_mapping_reads_them(items, outcomes):
    content = "ref;blurb\n1;Sales fell\n"
    [rejected] = items("a.csv", content)
    assert rejected.reason == "no_text_column" and "ref, blurb" in rejected.detail
    assert outcomes("a.csv", content, columns={"text": "Blurb"}) == ["Sales fell"]
    assert outcomes("a.json", '[{"doc": {"prose": "Sales fell"}}]', columns={"text": "doc.prose"}) == ["Sales fell"]


def test_a_mapping_to_a_missing_column_is_refused(items):
    [rejected] = items("a.csv", as_csv(), columns={"text": "bodyy"})
    assert rejected.reason == "missing_column" and "bodyy" in rejected.detail


def test_a_single_column_may_hold_commas_and_a_title_is_not_a_header(outcomes):
    assert outcomes("a.csv", 'Headline\nOil, gold rise\n"Tin, too"\n') == ["Oil, gold rise", "Tin, too"]
    assert outcomes("a.csv", "News\nHeadline;Desk\nOil, gold rise;News\n") == ["Oil, gold rise"]


def test_finnhub(items):
    record = {"datetime": 1704187800, "headline": "Oil rose", "id": 7, "related": "XOM,CVX", "source": "Yahoo"}
    [document] = items("a.json", json.dumps([record | {"summary": "Supply fell.", "url": "https://a.example/1"}]))
    assert (document.id, document.text, document.tickers) == ("7", "Oil rose\nSupply fell.", ("XOM", "CVX"))
    assert (document.publisher, document.published_at) == ("Yahoo", datetime(2024, 1, 2, 9, 30, tzinfo=UTC))


def test_an_api_error_is_not_news(outcomes):
    assert outcomes("a.json", '{"status": "error", "code": "apiKeyInvalid", "message": "Bad key."}') == ["error_page"]
    assert outcomes("a.json", '{"status": "ok", "totalResults": 0, "articles": []}') == []


def test_wire_credit_outranks_the_outlet_and_reaches_rejected_records(items):
    record = {"url": "https://www.paper.example/a", "text": "Ampco (AP) rose."}
    wire = record | {"text": "LONDON (Reuters) - Oil rose."}
    found = items("a.jsonl", as_lines([record, wire, wire | {"date": "soon"}]))
    assert [item.publisher for item in found] == ["paper.example", "Reuters", "Reuters"]
    assert found[2].reason == "bad_date"


def test_rows_that_share_a_link_stay_separate_documents(items):
    rows = [["title", "link"], ["Oil rose", "https://a.example/1?utm_source=x"], ["Gold fell", "https://a.example/1"]]
    first, second, repeat = items("a.csv", as_csv([*rows, rows[2]]))
    assert first.global_id != second.global_id
    swapped = items("a.csv", as_csv([rows[0], rows[2], rows[1]]))
    assert [item.global_id for item in swapped] == [second.global_id, first.global_id]
    assert items("a.csv", as_csv(rows[:2]))[0].global_id == "https://a.example/1"
    assert replace(repeat, id=second.id, position=second.position) == second
    assert first.numbered


def test_ids_that_only_count_rows_do_not_identify(items):
    assert [item.numbered for item in items("a.csv", "id,title\n0,Oil rose\n1,Gold fell\n")] == [True, True]
    assert [item.numbered for item in items("a.csv", "id,title\n9,Oil rose\n2,Gold fell\n")] == [False, False]


def test_sheets_keep_their_ids_apart_and_unread_prose_is_reported(items):
    unnamed = [["blurb"], ["Sales fell because demand was weak."]]
    first, second, rejected = items("a.xlsx", as_xlsx([HEADER, ROWS[0]], [HEADER, ROWS[0]], unnamed))
    assert first.id == "1" != second.id
    assert rejected.reason == "no_text_column"


def test_only_web_addresses_become_links(items):
    assert items("a.csv", "title,url\nOil rose,javascript:alert(1)\n")[0].url is None


def test_a_row_whose_cells_look_like_names_is_not_the_header(outcomes):
    rows = "Oil rose,Markets,Opinion\nGold fell as the dollar rose,News,Article\nTin fell,News,Story\n"
    assert outcomes("a.csv", f"headline,desk,kind\n{rows}") == ["Oil rose", "Gold fell as the dollar rose", "Tin fell"]
    assert outcomes("a.csv", "blurb,desk\nGold fell as the dollar rose,News\nTin fell,Metals\n") == ["no_text_column"]
    assert outcomes("a.csv", "date,desk\n2024-01-15,News\n2024-01-16,Metals\n") == ["no_text_column"]


def test_an_article_that_lists_related_stories_is_not_an_envelope(outcomes):
    related = {"stories": [{"title": "Gold fell"}]}
    article = {"title": "Oil rose", "body": "Supply fell."}
    assert outcomes("a.jsonl", as_lines([article | related])) == ["Oil rose\nSupply fell."]
    assert outcomes("a.json", json.dumps({"message": "OK", "news": "all"} | related)) == ["Gold fell"]


def test_a_sentence_that_opens_with_the_headline_stays_whole(outcomes):
    records = [
        {"title": "Apple Inc", "body": "Apple Inc. said that sales fell."},
        {"title": "Sales fall in the U.S.", "body": "Sales fall in the U.S. because rates rose."},
    ]
    assert outcomes("a.jsonl", as_lines(records)) == ["\n".join(record.values()) for record in records]
    assert outcomes("a.csv", "title,body\nOil rose,Oil rose. It was up.\n") == ["Oil rose\nIt was up."]


@pytest.mark.parametrize(
    "shape",
    [
        lambda one, other: {"tags": ["news"], "AAPL": [one], "MSFT": [other]},
        lambda one, other: [{"entities": [{"text": "Apple"}]} | one, other],
        lambda one, other: {"title": "An export", "hits": {"hits": [one, other]}},
        lambda one, other: [{"page": 1, "articles": [one]}, {"page": 2, "articles": [other]}],
    ],
)
def test_streaming_finds_every_array_of_records_and_no_other(outcomes, monkeypatch, shape):
    monkeypatch.setattr(json_records, "_PARSED_WHOLE", 0)
    content = json.dumps(shape({"title": "Sales fell"}, {"title": "Costs rose"}))
    assert outcomes("a.json", content) == ["Sales fell", "Costs rose"]


def test_large_json_with_no_array_of_records_is_refused(outcomes, monkeypatch):
    monkeypatch.setattr(json_records, "_PARSED_WHOLE", 0)
    content = json.dumps({"a1": {"title": "Sales fell", "entities": [{"text": "Apple"}]}})
    assert outcomes("a.json", content) == ["too_large"]


@pytest.mark.parametrize(
    ("written", "tickers"),
    [
        ("HRL LN", ("HRL.L",)),
        ("NRV US Equity", ("NRV",)),
        ("BRK/B US", ("BRK.B",)),
        ("7203 JT Equity", ("7203.T",)),
        ("NRV US HRL GY", ("NRV", "HRL.DE")),
        ("XOM CVX", ("XOM", "CVX")),
        ("SPX Index", ()),
        ("NKE UA", ()),
        ("NYSE:BA", ("BA",)),
        ("LSE:BA", ("LSE:BA",)),
        ("CRYPTO:BTC", ()),
        ("NAT", ("NAT",)),
        ("NaN", ()),
        ("Tesla", ()),
        ("JPMorgan;Amazon.com;F", ("F",)),
        ("tsla", ("TSLA",)),
        ("Nasdaq:TSLA", ("TSLA",)),
        ("RDSa.L", ("RDSA.L",)),
    ],
)
def test_a_ticker_loses_only_a_us_exchange(items, written, tickers):
    [document] = items("a.csv", f"title,ticker\nSales fell,{written}\n")
    assert document.tickers == tickers


BODY = "Norvale sales fell 4% because orders slowed."


@pytest.mark.parametrize(
    "record",
    [
        {"title": {"rendered": "Norvale slides"}, "content": {"rendered": f"<p>{BODY}</p>"}, "excerpt": "Norvale […]"},
        {"kind": "News", "data": {"content": {"title": "Norvale slides", "body": BODY, "url": "https://a.example/7"}}},
        {
            "rss": {
                "channel": {
                    "title": "Wire",
                    "description": "News.",
                    "item": [{"title": "Norvale slides", "description": BODY}],
                }
            }
        },
        {
            "channel": {
                "title": "Wire",
                "description": "News.",
                "item": {"title": "Norvale slides", "description": BODY},
            }
        },
        {"feed": {"title": "Wire", "entry": [{"title": {"#text": "Norvale slides"}, "content": {"#text": BODY}}]}},
        {"data": {"title": "A search", "items": [{"title": "Norvale slides", "body": BODY}]}},
        {"News Title": "Norvale slides", "News": "Markets", "Full Story": BODY},
        {"Title": "Norvale slides", "Plaintext": BODY},
        {"title": "Norvale slides", "snippet": "Norvale sales fell 4%", "body": BODY},
    ],
)
def test_the_body_is_found_wherever_a_vendor_puts_it(outcomes, unread, record):
    assert outcomes("a.json", json.dumps(record)) == [f"Norvale slides\n{BODY}"]
    assert unread("a.json", json.dumps(record)) == []


def test_a_lead_that_the_body_lacks_comes_before_it(outcomes):
    record = {"snippet": BODY, "body": "It will report again in July."}
    assert outcomes("a.json", json.dumps(record)) == [f"{BODY}\nIt will report again in July."]


def test_an_envelope_s_symbol_reaches_records_with_none(items):
    content = json.dumps({"symbol": "NRV", "news": [{"title": "Sales fell"}, {"title": "Oil rose", "ticker": "XOM"}]})
    assert [item.tickers for item in items("a.json", content)] == [("NRV",), ("XOM",)]


@pytest.mark.parametrize("name", ["Publishing_Date", "Filing Date", "datePosted", "news_date"])
def test_a_date_column_is_known_by_its_words(items, name):
    assert items("a.csv", f"title,{name}\nSales fell,2024-01-15\n")[0].published_at.day == 15


@pytest.mark.parametrize("save", [as_lines, as_parquet, lambda rows: as_csv([rows[0], *map(dict.values, rows)])])
@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"analyst_note": BODY}, ["analyst_note"]),
        ({"body": "It will report again in July.", "content": BODY}, ["content"]),
        ({"ex_dividend_date": "2024-01-15"}, ["ex_dividend_date"]),
        ({"date": "2024-01-15", "hour": "16:05"}, ["hour"]),
        ({"date": "2024-01-15 16:05", "desk_clock": "America/New_York"}, ["desk_clock"]),
        ({"instrument": "NRV"}, ["instrument"]),
        ({"date": "2024-01-15", "crawled": "2024-02-01", "body": BODY, "copy_2": BODY, "currency": "USD"}, []),
    ],
)
def test_a_field_that_matters_and_is_not_read_is_named_once(unread, save, fields, named):
    assert unread("a", save([{"title": "Norvale slides", "url": "https://a.example/1"} | fields] * 2)) == named


def test_a_misspelt_json_mapping_and_a_hidden_sheet_are_named(unread):
    assert unread("a.jsonl", as_lines(RECORDS), columns={"published_at": "publishd"}) == ["published_at", "publishd"]
    book, saved = openpyxl.load_workbook(io.BytesIO(as_xlsx([HEADER, *ROWS], [HEADER, *ROWS]))), io.BytesIO()
    book.worksheets[1].sheet_state = "hidden"
    book.save(saved)
    assert unread("a.xlsx", saved.getvalue()) == [f"sheet {book.worksheets[1].title}"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'negative,"Oil, gold fall as the dollar rises"\npositive,"Tin gains on tight supply"\n'),
        ("a.csv", "Oil, gold fall as the dollar rises\nTin gains on tight supply\n"),
        ("a.csv", "2024-01-15;News;Oil, gold fall as the dollar rises\n2024-01-16;Metals;Tin gains on tight supply\n"),
        ("a.txt", "2024-01-15\tXOM\tOil, gold fall as the dollar rises\n2024-01-16\tAA\tTin gains on tight supply\n"),
        ("a.tsv", "Today\n7\tOil,\xa0gold\xa0fall as the dollar rises\n8\tTin gains on tight supply\n\n"),
        ("a.xlsx", as_xlsx([[7, "Oil, gold fall as the dollar rises"], [8, "Tin gains on tight supply"]])),
    ],
)
def test_a_table_with_no_header_gives_a_document_for_each_row(items, name, content):
    found = items(name, content)
    assert [item.text for item in found] == ["Oil, gold fall as the dollar rises", "Tin gains on tight supply"]
    assert [item.published_at.day for item in found if item.published_at] == ([15, 16] if content[:4] == "2024" else [])


def test_unclear_columns_with_no_header_are_given_by_number(items, outcomes):
    content = "2,Sales fell in May,Costs rose in May\n3,Oil rose in June,Gold fell in June\n"
    [rejected] = items("a.csv", content)
    assert rejected.reason == "no_text_column" and "--column text=2" in rejected.detail
    assert outcomes("a.csv", content, columns={"text": "3"}) == ["Costs rose in May", "Gold fell in June"]


def test_names_in_a_ticker_column_are_named_as_unread(unread):
    assert unread("a.csv", "title,ticker\nSales fell,Ford\nOil rose,Exxon\n") == ["ticker"]


def test_a_footnote_mark_in_a_cells_own_rich_text_joins_no_figure(outcomes):
    cell = CellRichText("Sales fell to $310", TextBlock(InlineFont(vertAlign="superscript"), "2"), " million.")
    assert outcomes("a.xlsx", as_xlsx([["text"], [cell]])) == ["Sales fell to $310 million."]
