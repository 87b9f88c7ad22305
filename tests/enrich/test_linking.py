import re

import pytest

from causal_etl.enrich.entities.companies import Company, CompanyList
from causal_etl.enrich.entities.linking import Linker, filer
from causal_etl.enrich.labels import Label
from causal_models.inference.segmenting import sentences
from causal_models.spans import Span

LISTED = CompanyList([
    Company("ACM", 1, "ACME INC /DE/"), Company("ACM-B", 1, "ACME INC /DE/"), Company("HRL", 2, "Harlowe Brands, Inc."),
    Company("TSY", 3, "TESSARY MOTOR CO"), Company("DOW", 4, "DOW INC."), Company("TGT", 5, "TARGET CORP"),
    Company("VRN", 6, "VARNEKS INC"),
])  # fmt: skip


def link(marked, tickers=(), metric="revenue"):
    """The company of the {effect}."""
    text = re.sub("[{}]", "", marked)
    effect = Span(marked.index("{"), marked.index("}") - 1)
    quote = next(sentence for sentence in sentences(text) if sentence.contains(effect))
    label = Label(cause=Span(effect.end, quote.end), effect=effect, metric=metric)
    return Linker(text, tickers, LISTED).company(label, quote)


@pytest.mark.parametrize(
    ("marked", "ticker"),
    [
        ("{Acme Inc. (NYSE: ACM) fell 3.5%} after J.P. Morgan & Co. cut its forecast.", "ACM"),
        ("{Shares of Acme ( ACM.N ) fell} on weak sales.", "ACM"),
        ("{Acme’s (ACM) sales fell} on rain.", "ACM"),
        ("{Acme (NYSE: ACM.B) fell} on weak sales.", "ACM"),
        ("{Harlowe Brands fell} after Acme Inc cut prices.", "HRL"),
        ("{Tessary Shares Sink} On Weak Outlook", "TSY"),
        ("{Target's margin fell} on theft.", "TGT"),
        ("Harlowe Brands Inc is in trouble.\nAcme Inc is not.\nRain hurt {Harlowe's sales}.", "HRL"),
        ("Acme Inc said on Monday that {revenue fell 3%} because of rain.", "ACM"),
        ("Acme Inc warns\nIt lags Harlowe Brands Inc in Asia.\n{Net sales fell} on rain.", "ACM"),
        ("Stocks drift\nTessary Motor Co reported on Monday. {Its shares fell} on the news.", "TSY"),
        ("Germany's Acme Inc cut its outlook, driving {its shares lower} on Monday.", "ACM"),
        ("Acme Inc warns\nHarlowe Brands Inc said {profit would fall} on rain.", None),
        ("{Brenmark cut its stake in Acme Inc} on weak sales.", None),
        ("A hard winter\nAcme Inc. (NASDAQ: ACM) said {subscription revenue fell} on rain.", "ACM"),
        ("{Varnek's cuts its outlook} on rain.", "VRN"),
        ("{Acme Inc slid 3%, while Harlowe Brands fell 2%} on rain.", None),
        ("Acme Inc warns\nRain hurt {sales of rival marques} in May.", None),
        ("Acme Inc warns\nA new chief helped {Brenmark reverse its losses} in May.", None),
        ("Acme Inc warns\n{U.S. stocks fell} on the news.", None),
        ("Acme Inc warns\n{The Dow fell} on the news.", None),
        ("Acme Inc warns\n{Industry sales fell} on rain.", None),
        ("Acme Inc warns\nBrenmark said {its sales fell} on rain.", None),
        ("Acme Inc warns\n{Brenmark's sales fell} on rain.", None),
        ("Acme Inc warns\nHarlowe Brands did too. Both are old. {Sales fell} on rain.", None),
        ("{Acme Inc and Harlowe Brands Inc fell} on tariffs.", None),
        ("{Acme suppliers fell} after Acme Inc cut orders.", None),
        ("{Target prices were cut} because of rain.", None),
        ("{The Automated Clearing Market (ACM) slowed} on holidays.", None),
    ],
)
def test_an_effect_belongs_to_the_company_that_it_is_about(marked, ticker):
    company = link(marked)
    assert (company and company.ticker) == ticker


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("Quillon Corp (NASDAQ: QLN)", Company("QLN", None, "Quillon Corp")),
        ("Quillon ( QLN.L )", Company("QLN.L", None, "Quillon")),
        ("Quillon (TSX: ACM)", Company("TSX:ACM", None, "Quillon")),
        ("Quillon Corp ( ACM.N )", Company("ACM", None, "Quillon Corp")),  # an earlier holder of the ticker
        ("Quillon Steel AG", Company(None, None, "Quillon Steel AG")),
    ],
)
def test_names_and_codes_outside_the_list_are_kept_and_get_no_cik(name, kept):
    assert link("{" + name + " fell} on weak sales.") == kept


def test_a_vendors_ticker_counts_only_when_it_stands_alone_and_the_effect_is_a_companys():
    assert link("{Revenue fell} on rain.", ["ACM"]).cik == 1
    assert link("{Revenue fell} on rain.", ["ACM", "HRL"]) is None
    assert link("{Oil prices fell} on supply.", ["ACM"], metric="market_price") is None
    assert link("{Tessary's revenue fell} on rain.", ["ACM"]).cik == 3


def test_a_filing_belongs_to_its_filer_listed_or_not():
    assert filer(Company(None, 2, "HARLOWE", 2000), [], LISTED) == Company("HRL", 2, "Harlowe Brands, Inc.", 2000)
    assert filer(Company(None, 9, "ACME INC"), ["OLD"], LISTED) == Company("OLD", 9, "ACME INC")


@pytest.mark.parametrize(("tagged", "cik"), [("ACM.N", 1), ("ACM.US", 1), ("ACM.L", None), ("LSE:ACM", None)])
def test_a_vendors_foreign_ticker_is_not_the_us_company(tagged, cik):
    assert link("{Sales fell} on rain.", [tagged]).cik == cik


@pytest.mark.parametrize("own", [Company(name="Acme"), Company("ACM", name="Acme"), Company(cik=1, name="Acme")])
def test_a_users_entry_is_completed_from_the_secs(own):
    companies = CompanyList([own, Company("ACM", 1, "ACME INC /DE/"), Company("ACM-B", 1, "ACME INC /DE/")])
    assert companies.named("Acme") == filer(Company(cik=1), [], companies) == Company("ACM", 1, "Acme")
