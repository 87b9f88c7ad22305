from datetime import UTC, datetime
from io import BytesIO

import docx
import pytest

HEADLINES = ["Norvale slides as pump orders slow", "Harlowe gains"]
BODIES = [
    ["Norvale sales fell 4% because orders slowed.", "IN THE END it cut its outlook.", "HD rose as well."],
    ["Harlowe rose because steel prices fell."],
]
DAYS = ["2 January 2024", "3 June 2024"]
RIGHT = [
    (title, "\n".join([title, *body]), "The Daily Ledger", day)
    for title, body, day in zip(HEADLINES, BODIES, ["2024-01-02", "2024-06-03"], strict=True)
]


def factiva_coded():
    for number, (title, (lead, *rest), day) in enumerate(zip(HEADLINES, BODIES, DAYS, strict=True)):
        yield from [("SE", "Business"), ("HD", title), ("BY", "By A. Writer"), ("WC", "90 words"), ("PD", day)]
        yield from [("ET", "10:32"), ("SN", "The Daily Ledger"), ("LA", "English"), ("CY", "Copyright 2024")]
        yield from [("LP", lead), ("TD", "\n".join(rest)), ("CO", "nrv : Norvale Inc"), ("RE", "usa : United States")]
        yield "AN", f"Document LEDGER002024010{number}"


def factiva_plain():
    for number, (title, body, day) in enumerate(zip(HEADLINES, BODIES, DAYS, strict=True)):
        yield from ["Business", title, *(["Ann Writer"] if not number else ["By A. Writer"]), "1,090 words", day]
        yield from ["The Daily Ledger", "LEDGER", "B4", "English", "(c) 2024 The Daily Ledger", *body]
        yield f"Document LEDGER002024010{number}"
    yield from ["Search Summary", "Text pumps"]


def nexis_classic():
    yield from ["Download Request: Selected Items: 1-2", "Terms: pumps"]
    for number, (title, body) in enumerate(zip(HEADLINES, BODIES, strict=True), start=1):
        day = "January 2, 2024 Tuesday\n   Late Edition - Final" if number == 1 else "June 3, 2024 Monday 9:15 AM EST"
        yield from [f"   {number} of 2 DOCUMENTS", "   The Daily Ledger", f"   {day}", title, "BYLINE: A. Writer"]
        yield from ["LENGTH: 40 words", *body, "LOAD-DATE: July 1, 2024", "LANGUAGE: ENGLISH", "Copyright 2024 Ledger"]


def nexis_uni():
    yield from ["Date and Time: Monday, July 1, 2024 9:00:00 AM", "Documents (2)", *HEADLINES]
    for title, body, day in zip(HEADLINES, BODIES, ["January 2, 2024 Tuesday", "June 3, 2024 Monday"], strict=True):
        yield from [title, "The Daily Ledger", day, "Copyright 2024 Ledger All Rights Reserved", "Section:\xa0NEWS"]
        yield from ["Length:\xa040 words", "Body", *body, "Classification", "Language:\xa0ENGLISH"]
        yield from ["Ticker:\xa0NRV (NYSE) (92%); HRL (NYSE) (55%)", "Load-Date:\xa0July 1, 2024", "End of Document"]


def as_text(rows):
    return "\r\n\r\n".join(row if isinstance(row, str) else " ".join(row) for row in rows)


def as_html(rows):
    def paragraphs(text):
        return "".join(f"<p>{line}</p>" for line in text.split("\n"))

    if isinstance(rows[0], str):
        return f"<html><body>{''.join(map(paragraphs, rows))}</body></html>"
    cells = (f"<tr><td><b>{code}</b>&nbsp;</td><td>{paragraphs(value)}</td></tr>" for code, value in rows)
    return f"<html><body><table>{''.join(cells)}</table></body></html>"


def as_rtf(rows):
    lines = (
        rf"\pard\f0 {row}\par" if isinstance(row, str) else rf"\trowd {row[0]}\cell {row[1]}\cell\row" for row in rows
    )
    body = "".join(lines).replace("\n", r"\par ").replace("\xa0", r"\~")
    return rf"{{\rtf1\ansi{{\fonttbl{{\f0\fcharset0 Arial;}}}}{body}}}"


def as_docx(rows):
    document, saved = docx.Document(), BytesIO()
    table = None if isinstance(rows[0], str) else document.add_table(0, 2)
    for row in rows:
        if table is None:
            document.add_paragraph(row)
        else:
            for cell, text in zip(table.add_row().cells, row, strict=True):
                cell.text = text
    document.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize("saved", [as_text, as_html, as_rtf, as_docx])
@pytest.mark.parametrize("layout", [factiva_coded, factiva_plain, nexis_classic, nexis_uni])
def test_each_article_of_an_export_is_a_dated_document(items, layout, saved):
    found = items("download", saved(list(layout())))
    assert [(each.title, each.text, each.publisher, f"{each.published_at:%F}") for each in found] == RIGHT


def test_an_export_gives_times_ids_and_tickers(items):
    first, _ = items("a.txt", as_text(factiva_coded()))
    assert (first.global_id, first.published_at) == (
        "factiva:LEDGER0020240100",
        datetime(2024, 1, 2, 10, 32, tzinfo=UTC),
    )
    assert items("a.txt", as_text(nexis_classic()))[1].published_at == datetime(2024, 6, 3, 14, 15, tzinfo=UTC)
    assert items("a.txt", as_text(nexis_uni()))[0].tickers == ("NRV",)


def test_a_label_in_a_press_release_does_not_end_it(items):
    rows = list(nexis_classic())
    rows.insert(rows.index(BODIES[0][1]), "CONTACT: The press office")
    assert items("a.txt", as_text(rows))[0].text.endswith("HD rose as well.")


def test_a_list_of_results_is_no_article(outcomes):
    assert outcomes("doclist.docx", as_docx(["Job Number: 123", "Documents (2)", *HEADLINES])) == ["no_text"]


def test_wrapped_fields_and_a_monthly_are_read(items):
    text = (
        "1 of 1 DOCUMENT\n\n  Pump Monthly\n\n  January 2024\n\nNorvale slides as orders slow and its\nrivals gain\n\n"
        "LENGTH: 40 words\n\nHIGHLIGHT: A long note that runs\nover two lines\n\n"
        "Norvale said that its sales fell 4% because\norders slowed.\n\nLOAD-DATE: February 5, 2024\n"
    )
    [document] = items("a.txt", text)
    assert document.text == (
        "Norvale slides as orders slow and its rivals gain\nNorvale said that its sales fell 4% because orders slowed."
    )
    assert f"{document.published_at:%F}" == "2024-02-05"


@pytest.mark.parametrize("layout", [factiva_coded, factiva_plain, nexis_classic, nexis_uni])
def test_an_article_that_is_cut_off_does_not_load(outcomes, layout):
    text = as_text(layout())
    assert outcomes("a.txt", text[: text.index("steel prices")]) == [RIGHT[0][1], "damaged"]
