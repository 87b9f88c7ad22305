import json
import textwrap
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causal_etl.readers.text import normalise

PARAGRAPHS = [
    "Net sales fell 4% in the quarter because Acme Corp. lost its largest customer in the United States. "
    "Margins narrowed as a result of higher freight costs, and the company now expects a loss for the year.",
    "Demand in Europe rose after the European Central Bank cut rates in June, which partly offset the decline.",
]


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("Sales\x00 fell\u200b\x1b.", "Sales fell."),
        ("S&amp;P\xa0500  ﬁnancials\r\n\r\nrose.", "S&P 500 financials\nrose."),
        ("CafÃ© MÃ¼llerâ€™s margin", "Café Müller’s margin"),
        ('Oil <a href="/x">rose</a>.\n\nCiti <C.N> fell.', "Oil rose.\nCiti <C.N> fell."),
        ("Cafe\u0301", "Café"),
        ("<p><b>R</b>evenue rose 5<span>%</span>.</p><p>Costs fell.</p>", "Revenue rose 5%.\nCosts fell."),
        ("Apple <AAPL.O> rose, as P/E < 20 and growth > 5%.", "Apple <AAPL.O> rose, as P/E < 20 and growth > 5%."),
    ],
)
def test_text_is_normalised(raw, expected):
    assert normalise(raw) == expected


def test_line_end_hyphens_are_joined_and_compounds_keep_theirs():
    raw = (
        "Costs rose in the quarter as manu-\nfacturing slowed and the firm's long-\n"
        "term debt grew, and short-\nand medium loans too."
    )
    assert normalise(raw) == (
        "Costs rose in the quarter as manufacturing slowed and the firm's long-term debt grew, "
        "and short- and medium loans too."
    )


@pytest.mark.parametrize("width", [40, 55, 66, 72, 80, 100])
def test_hard_wrapped_paragraphs_are_unwrapped(width):
    wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in PARAGRAPHS)
    assert normalise(wrapped).split("\n") == PARAGRAPHS


def test_lines_that_are_paragraphs_or_headlines_stay_apart():
    lines = ["Oil climbs as supply tightens again", "iPhone sales lift Apple shares", *PARAGRAPHS, "Outlook", "Flat."]
    assert normalise("\n".join(lines)).split("\n") == lines


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.text(st.characters(), max_size=12) | st.sampled_from(["\n", "<p>", "&#0;", "-\n", "\ud83d"])))
def test_any_text_becomes_storable_paragraphs(pieces):
    text = normalise("".join(pieces))
    assert not {unicodedata.category(character) for character in text.replace("\n", "")} & {"Cc", "Cs"}
    assert not text or all(line and line == line.strip() for line in text.split("\n"))


def test_a_text_file_has_its_headline_once_and_its_dateline(items):
    [document] = items("note.txt", "Acme falls\n\nLONDON, Jan. 5, 2024 (Reuters) - Acme fell because sales fell.\n")
    assert document.text == "Acme falls\nLONDON, Jan. 5, 2024 (Reuters) - Acme fell because sales fell."
    assert (document.title, document.publisher) == ("Acme falls", "Reuters")
    assert document.published_at.isoformat() == "2024-01-05T00:00:00+00:00"


@pytest.mark.parametrize(
    "text",
    [
        "Die Aktie fiel, weil der Umsatz im dritten Quartal gesunken ist",
        "Le bénéfice a chuté en raison de la hausse des coûts",
        "Las ventas cayeron debido a la menor demanda",
        "Winst van Shell daalt door lagere olieprijs",
        "日本銀行は金利を引き上げた",
        "Рубль упал из-за санкций",
    ],
)
def test_other_languages_are_rejected(outcomes, text):
    assert outcomes("a.txt", text) == ["not_english"]


@pytest.mark.parametrize(
    "headline",
    [
        "Société Générale, Crédit Agricole, BNP Paribas slide",
        "Fomento de Construcciones y Contratas wins Riyadh metro deal",
        "La Caixa, Banco de Sabadell y Bankia merge",
        "Form 8.5 (EPT/RI) - De La Rue plc",
        "Libya eyes Algeria gas deal",
        "EUR/USD Q3 EPS $0.21",
    ],
)
def test_english_headlines_full_of_names_are_kept(outcomes, headline):
    assert outcomes("a.txt", headline) == [headline]


@pytest.mark.parametrize(
    "lines",
    [
        ["Sales rose.", "COFFEE CULTURE", "Retail sales grew because incomes rose."],
        ['"It is different now."', "BATTLING AMAZON", "A hurdle remains."],
        ["VALUATION", "The shares fell."],
        ["Sales rose.", '"SUGAR HIGH"', '"It will not last," she said.'],
        ["Sales rose.", "WINNERS AND LOSERS", "U.S. refiners gained."],
        ["Sales rose. NVIDIA CEO Jensen Huang spoke. ABN AMRO Bank fell. UBS AG Chairman Weber left."],
        ["SAN JOSE, California (Reuters) - The U.S. DOLLAR INDEX Futures contract fell."],
    ],
)
def test_a_glued_subhead_gets_its_own_line_and_a_name_in_capitals_does_not(lines):
    assert normalise(" ".join(lines)).split("\n") == lines


@pytest.mark.parametrize(
    ("line", "day"),
    [
        ("Date: Tuesday, January 2, 2024", 2),
        ("Frankfurt am Main, 3 January 2024 - Acme said so.", 3),
        ("Date of record: January 15, 2024", None),
        ("Date: Thursday, January 4, 2024\nTime: 10:00 a.m.", None),
        ("Acme will hold its call on Tuesday, January 9, 2024 - details follow.", None),
    ],
)
def test_only_the_date_of_publication_dates_a_text(items, line, day):
    [document] = items("note.txt", f"Acme falls\n\n{line}\n\nAcme fell because sales fell.\n")
    assert (document.published_at and document.published_at.day) == day


@pytest.mark.parametrize(
    "lines",
    [
        ["Hiring slowed.", "Retail Sales", "Retail sales fell as stores shut."],
        ["Sales rose.", "Looking Ahead", "The firm expects more."],
        ["Sales rose.", "RATE RISK", "Boeing said so."],
        [
            "Summary of Economic Activity", "The economy grew.",
            "Employment and Wages", "Sixth District firms hired. Real Estate brokers did too.",
            "Prices", "Input costs rose. Energy Department data agreed.",
            "Real Estate and Construction", "Residential and commercial builders were busy.",
        ],
        ["Oil fell. Energy Transfer rose. Consumer Reports said so. Commercial Metals fell. On Monday The Gap rose."],
    ],
)  # fmt: skip
def test_a_glued_heading_gets_its_own_line_and_a_name_does_not(lines):
    assert normalise(" ".join(lines)).split("\n") == lines
    assert normalise("\n\n".join(lines)).split("\n") == lines


def test_a_beige_book_s_districts_are_its_sections(items):
    def outline(title, body):
        [document] = items("a.json", json.dumps({"title": title, "body": body}))
        return [(each.name, each.heading, document.text[each.start :].split("\n")[1][:9]) for each in document.sections]

    assert outline("Beige Book: Atlanta", "Firms hired. Prices Prices rose.") == [
        ("Atlanta", "Atlanta", "Firms hir"),
        ("Atlanta", "Prices", "Prices ro"),
    ]
    more = "as tourists came back, and most of the firms that we asked expect a better summer."
    summary = f"It grew. Highlights by Federal Reserve District Boston Sales rose {more} New York Rents rose {more}"
    assert outline("National summary", summary)[-2:] == [
        ("Boston", "Boston", "Sales ros"),
        ("New York", "New York", "Rents ros"),
    ]


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        (
            "**Acme Inc.** (NYSE: [ACM](#quote)) fell as [orders slowed](https://a.example/a_(b)).",
            "Acme Inc. (NYSE: ACM) fell as orders slowed.",
        ),
        ("## Outlook\nSales *fell* ![chart](https://a.example/c.png)at <ACM.N>.", "Outlook\nSales fell at <ACM.N>."),
        ("EPS* rose 5%* on net_income of 2*3 [sic](really).", "EPS* rose 5%* on net_income of 2*3 [sic](really)."),
        (
            "U . S . sales fell 4 . 5 % to $1 , 200 million , Acme says",
            "U.S. sales fell 4.5% to $1,200 million, Acme says",
        ),
        ("Sales rose 4.5 % in May . 5 plants shut .", "Sales rose 4.5 % in May . 5 plants shut ."),
        ("Acme, opens new tab fell.", "Acme fell."),
        ("<p>Acme <ACM.N> fell.</p>", "Acme <ACM.N> fell."),
    ],
)
def test_a_scraper_s_marks_are_undone(raw, expected):
    assert normalise(raw) == expected


def test_a_title_case_headline_in_another_language_is_rejected(outcomes):
    assert outcomes("a.txt", "Aktien Fallen Wegen Steigender Zinsen Und Schwacher Nachfrage") == ["not_english"]
    assert outcomes("a.txt", "Las Ventas Caen Tras La Subida De Los Tipos") == ["not_english"]
    assert outcomes("a.txt", "Gruner Und Jahr To Sell Prisma Media") == ["Gruner Und Jahr To Sell Prisma Media"]


def test_a_list_of_headlines_gives_a_document_for_each(outcomes):
    lines = ["Gold falls on firm dollar", "Acme shares slide after profit warning", "bitcoin drops on ETF outflows"]
    assert outcomes("a.txt", "\n".join(["Headline", *lines])) == lines


@pytest.mark.parametrize(
    "dateline", ["LONDON, Jan. {}, 2024 (Reuters) - ", "Date: January {}, 2024\n\n", "{} January 2024\n\n"]
)
def test_a_text_of_several_articles_gives_each(items, dateline):
    stories = (f"Story {day} is here\n\n{dateline.format(day)}Sales fell because costs rose.\n" for day in (2, 3))
    found = items("a.txt", "\n-----\n\n".join(stories))
    assert [(item.title, item.published_at.day) for item in found] == [("Story 2 is here", 2), ("Story 3 is here", 3)]
    assert all(item.text.endswith("costs rose.") for item in found)


@pytest.mark.parametrize("width", [30, 50, 72])
def test_a_wrapped_article_is_no_list(outcomes, width):
    assert len(outcomes("a.txt", "\n\n".join(textwrap.fill(paragraph, width) for paragraph in PARAGRAPHS))) == 1
    assert len(outcomes("a.txt", textwrap.fill(PARAGRAPHS[1], width))) == 1


@pytest.mark.parametrize(
    ("rest", "count"),
    [
        ("=====\n\nGold falls again\n\nGold fell as well.", 2),
        ("-----\n\nAbout Acme\n\nAcme makes the pumps.", 1),
        ("Costs fell 3%.", 1),
    ],
)
def test_a_rule_parts_articles_only_above_a_headline(outcomes, rest, count):
    assert len(outcomes("a.txt", f"Oil rises again\n\nThe sales rose 4%.\n\n{rest}")) == count


@pytest.mark.parametrize("section", ["Conference Call\n\nDate: May 3, 2024", "The first plant opens\n\nMay 3, 2019"])
def test_the_date_of_an_event_starts_no_new_article(items, section):
    [document] = items("a.txt", f"Acme falls\n\nMay 2, 2024\n\nThe sales fell.\n\n{section}\n\nIt is in Oslo.")
    assert document.published_at.year == 2024 and document.text.endswith("Oslo.")
