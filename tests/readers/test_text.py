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
