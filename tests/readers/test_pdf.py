import textwrap

import pytest

from causal_etl.documents import Document
from causal_etl.readers.envelope import write_envelope

LEFT = (
    "Contacts said that sales fell in the spring because customers had put off large purchases, and that the "
    "weakness spread from retail to manufacturing as the quarter went on, while hiring slowed because"
)
RIGHT = (
    "firms in New York could not find skilled workers at the wages they were willing to pay, and most of them "
    "expect no change in the months ahead unless interest rates come down again."
)
SCAN = "q 800 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"
LOGO = SCAN.replace("800", "80")


def pdf(*pages, trailer="", matrix="1 0 0 1 0 0"):
    """Each page is a list of (x, y, size, text) or pictures, drawn in that order."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    for page in pages:
        marks = (run if isinstance(run, str) else "BT /F {2} Tf {0} {1} Td ({3}) Tj ET".format(*run) for run in page)
        drawn = f"{matrix} cm\n" + "\n".join(marks)
        objects.append(f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream")
        objects.append(f"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects)} 0 R>>")
    kids = " ".join(f"{5 + 2 * index} 0 R" for index in range(len(pages)))
    objects[1] = f"<</Type/Pages/MediaBox[0 0 800 800]/Kids[{kids}]/Count {len(pages)}>>"
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, start=1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF\n"


def column(x, text):
    return [(x, 700 - 12 * row, 10, line) for row, line in enumerate(textwrap.wrap(text, 45))]


@pytest.mark.parametrize("matrix", ["1 0 0 1 0 0", "0 1 -1 0 800 0"], ids=["upright", "sideways"])
@pytest.mark.parametrize("order", [lambda run: run[0], lambda run: -run[0], lambda run: -run[1]])
def test_columns_are_read_in_order_however_they_were_drawn(items, order, matrix):
    runs = sorted(column(50, LEFT) + column(300, RIGHT), key=order)
    [document] = items("a.pdf", pdf([(50, 750, 20, "Regional conditions in the spring quarter"), *runs], matrix=matrix))
    assert document.title == "Regional conditions in the spring quarter"
    assert document.text == f"{document.title}\n{LEFT} {RIGHT}"


def test_a_sentence_crosses_pages_without_running_headers_numbers_or_tables(items):
    def page(number, runs):
        return [(50, 780, 10, "Acme quarterly review"), *runs, (300, 30, 10, str(number))]

    table = [(50, 600, 10, "Net sales"), (300, 600, 10, "1,945"), (400, 600, 10, "1,530")]
    hyphenated = [(50, 700, 10, "Costs rose as the pace of manu-"), (50, 688, 10, "facturing slowed.")]
    [document] = items("a.pdf", pdf(page(1, column(50, LEFT)), page(2, column(50, RIGHT) + table), page(3, hyphenated)))
    assert document.text == f"Acme quarterly review\n{LEFT} {RIGHT}\nCosts rose as the pace of manufacturing slowed."


def test_scanned_encrypted_and_damaged_files_give_their_reason(outcomes):
    locked = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"
    assert outcomes("a.pdf", pdf([], [])) == ["no_text"]
    assert outcomes("a.pdf", pdf(column(50, LEFT), trailer=locked)) == ["encrypted"]
    assert outcomes("a.pdf", pdf(column(50, LEFT))[:100]) == ["damaged"]


@pytest.mark.parametrize("scan", [[SCAN], [SCAN, (300, 30, 10, "2")]], ids=["bare", "numbered"])
def test_scanned_pages_among_text_are_reported_and_no_sentence_crosses_them(items, scan):
    document, rejected = items("https://a.example/a.pdf", pdf(column(50, LEFT), scan, column(50, RIGHT)))
    assert document.text == f"{LEFT}\n{RIGHT}"
    assert (rejected.reason, rejected.url) == ("scanned_pages", document.url)
    assert "1 of 3 pages" in rejected.detail and "page 2" in rejected.detail


def test_a_blank_page_or_a_title_page_with_a_logo_is_no_scan(outcomes):
    off_the_page = SCAN.replace("800 0 0 cm", "800 700 0 cm")
    content = pdf([LOGO, (50, 700, 20, "Spring review")], [], [LOGO], [off_the_page], column(50, LEFT))
    assert outcomes("a.pdf", content) == [f"Spring review\n{LEFT}"]


def test_a_linked_pdf_with_a_scanned_page_still_replaces_its_summary(outcomes, tmp_path):
    (tmp_path / "page").write_text(pdf(column(50, LEFT), [SCAN]))
    entry = Document(id="1", position="item 1", text="Sales fell", url="https://a.example/a.pdf")
    write_envelope(tmp_path / "entry", [entry], tmp_path / "page")
    assert outcomes("feed", (tmp_path / "entry").read_bytes()) == [LEFT]


def test_the_first_lines_of_a_short_page_are_not_its_title(items):
    [document] = items("a.pdf", pdf(column(50, LEFT)))
    assert (document.title, document.text) == (None, LEFT)


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        (["Cash fell to $310", "2", " million as costs rose."], "Cash fell to $310 million as costs rose."),
        (["Cash fell by 4%", "1,2", ", as costs rose."], "Cash fell by 4%, as costs rose."),
        (["Cash fell to $310 ", "3", " million as costs rose."], "Cash fell to $310 million as costs rose."),
        (["We repaid the 6", "7", "/8% notes."], "We repaid the 6 7/8% notes."),
        (["Cash fell in the 4", "th", " quarter."], "Cash fell in the 4th quarter."),
    ],
)
def test_raised_text_never_joins_a_figure(outcomes, pieces, expected):
    drawn = "BT /F 10 Tf 60 700 Td ({}) Tj /F 6 Tf 4 Ts ({}) Tj /F 10 Tf 0 Ts ({}) Tj ET".format(*pieces)
    assert outcomes("a.pdf", pdf([drawn])) == [expected]


@pytest.mark.parametrize("placed", ["50 Tf .7 .7 -.7 .7 70 620", "10 Tf 0 1 -1 0 30 650", "40 Tf 1 0 0 1 60 660"])
def test_a_watermark_or_a_stamp_stays_out_of_the_sentences(outcomes, placed):
    assert outcomes("a.pdf", pdf([*column(50, LEFT), f"BT /F {placed} Tm (DRAFT COPY) Tj ET"])) == [LEFT]


@pytest.mark.parametrize(
    ("body", "day"),
    [
        ("OSLO, May 2, 2024 - Norvale Pumps Inc. \\(NYSE: NRV\\) said that sales fell.", 2),
        ("Sales fell. Norvale Pumps Inc. \\(NYSE: NRV\\) holds a conference call on Friday May 3, 2024.", 3),
    ],
)
def test_an_earnings_release_has_its_company_and_date(items, body, day):
    [document] = items("a.pdf", pdf([(50, 750, 20, "Norvale Reports First Quarter Results"), *column(50, body)]))
    assert (document.filing.company, document.tickers) == ("Norvale Pumps Inc.", ("NRV",))
    assert (document.published_at.day, document.sections[0].name) == (day, "Earnings release")


@pytest.mark.parametrize(
    ("head", "foot"),
    [
        (["The Ledger", "{} January 2024", "Length: 40 words", "Body"], "End of Document"),
        (["40 words", "{} January 2024", "The Ledger", "LEDG", "English", "Copyright 2024"], "Document LEDG00{}"),
    ],
    ids=["Nexis", "Factiva"],
)
def test_a_databases_export_gives_each_article(items, head, foot):
    def page(day):
        fields = [(50, 725 - 12 * row, 10, text.format(day)) for row, text in enumerate(head)]
        body = [(x, y - 80, size, text) for x, y, size, text in column(50, f"{LEFT} {RIGHT}")]
        return [
            (50, 780, 8, f"Page {day} of 2"),
            (50, 750, 14, f"Story {day}"),
            *fields,
            *body,
            (50, 400, 10, foot.format(day)),
        ]

    assert [(each.text, each.publisher, each.published_at.day) for each in items("a.pdf", pdf(page(1), page(2)))] == [
        (f"Story {day}\n{LEFT} {RIGHT}", "The Ledger", day) for day in (1, 2)
    ]


def test_a_pale_watermark_beside_a_line_stays_out(outcomes):
    stamp = "q 0.9 g BT /F 40 Tf 300 688 Td (DRAFT) Tj ET Q"
    assert outcomes("a.pdf", pdf([*column(50, LEFT), stamp])) == [LEFT]


def test_clippings_load_apart_but_a_running_date_parts_nothing(items):
    def clipping(title, day):
        return [(50, 750, 18, title), (50, 725, 10, f"January {day}, 2024"), *column(50, RIGHT.capitalize())]

    titles = ["Norvale slides as orders slow", "Harlowe gains on cheaper steel"]
    found = items("a.pdf", pdf(*map(clipping, titles, [2, 3])))
    assert [(each.title, each.published_at.day) for each in found] == [(titles[0], 2), (titles[1], 3)]
    assert len(items("a.pdf", pdf(*map(clipping, titles, [2, 2])))) == 1
