import re
import textwrap

import pytest

from causal_etl.documents import Filing

COVER = """<p>SECURITIES AND EXCHANGE COMMISSION</p><p>Washington, D.C. 20549</p><p>FORM 10-Q</p>
<p>For the quarterly period ended June 30, 2024</p><p>Acme Corp.</p><p>(Exact name of registrant)</p>"""

HEADER = """<SEC-DOCUMENT>0000000042-24-000007.txt : 20240102
<ACCEPTANCE-DATETIME>20240102213000
ACCESSION NUMBER:\t0000000042-24-000007
CONFORMED SUBMISSION TYPE:\t8-K
CONFORMED PERIOD OF REPORT:\t20240102
ITEM INFORMATION:\tResults of Operations and Financial Condition
\tCOMPANY CONFORMED NAME:\tACME CORP
\tCENTRAL INDEX KEY:\t0000000042
\tSTANDARD INDUSTRIAL CLASSIFICATION:\tELECTRONIC COMPUTERS [3571]
"""

TYPEWRITTEN = """ITEM 2. MANAGEMENT'S DISCUSSION AND ANALYSIS

GROSS MARGIN

Gross margin fell in the quarter because the cost of components used in manu-
facturing rose faster than the Company was able to raise prices in the United
States, and because of

                                       7
<PAGE>

lower volumes.
<TABLE>
<CAPTION>
                                 2000         1999
<S>                              <C>          <C>
Net sales                     $ 1,945      $ 1,530
Cost of sales..............     1,396        (127)
</TABLE>
"""


def submission(*parts):
    return HEADER + "".join(f"<DOCUMENT>\n<TYPE>{kind}\n<TEXT>\n{text}\n</TEXT>\n</DOCUMENT>\n" for kind, text in parts)


def section_at(document, phrase):
    section = [section for section in document.sections if section.start <= document.text.index(phrase)][-1]
    return section.name, section.heading


def test_inline_xbrl_keeps_its_sentences_and_hides_its_header(items):
    [document] = items(
        "a.htm",
        """<html><body><ix:header><ix:hidden><ix:nonNumeric name="dei:EntityCentralIndexKey">0000000042</ix:nonNumeric>
        </ix:hidden></ix:header><span>Sales fell $<ix:nonFraction scale="6">4.1</ix:nonFraction> million due to lower
        volumes.</span></body></html>""",
    )
    assert document.text == "Sales fell $4.1 million due to lower volumes."
    assert document.filing.cik == 42


@pytest.mark.parametrize("title", ["Management’s Discussion and Analysis", ""])
def test_only_item_2_of_part_i_is_mdna(items, title):
    [document] = items(
        "a.htm",
        f"""{COVER}<p>PART I</p><table><tr><td>Item 2.</td><td>{title}</td></tr></table><p><b>Net sales</b></p>
        <p>Sales fell.</p><p>Item 1A of our annual report lists the risks.</p><p>Costs rose.</p>
        <p>PART II. OTHER INFORMATION</p><p>Item 1A. Risk Factors</p><p>Rates may rise.</p>
        <p>Item 2. Unregistered Sales of Equity Securities</p><p>We bought shares.</p>""",
    )
    assert document.filing == Filing(form="10-Q", company="Acme Corp.", period="2024-06-30")
    assert section_at(document, "Sales fell") == section_at(document, "Costs rose") == ("MD&A", "Net sales")
    assert section_at(document, "Rates may")[0] == "Risk factors"
    assert section_at(document, "We bought")[0] == "Part II, Item 2"


def test_figures_and_page_furniture_go_and_prose_in_tables_stays(items):
    footer = '<p>Acme Corp. | Form 10-Q | {}</p><hr style="page-break-after:always"><p>Table of Contents</p>'.format
    [document] = items(
        "a.htm",
        f"""{COVER}{footer(1)}<table><tr><td>Net sales</td><td>$</td><td>1,945</td></tr></table>
        <table><tr><td>•</td><td>Freight costs rose.</td></tr></table>{footer(2)}
        <p>Net sales fell during the third quarter of the year primarily because</p>{footer(3)}<p>volumes fell.</p>""",
    )
    assert document.text.split("\n")[6:] == [
        "• Freight costs rose.",
        "Net sales fell during the third quarter of the year primarily because volumes fell.",
    ]


def test_a_filing_with_an_element_for_each_printed_line_has_whole_sentences(items):
    sentence = "Sales fell in the quarter as demand for our products weakened in " * 6 + "much of the western United"
    lines = [*textwrap.wrap(sentence, 92), "States."]
    [document] = items("a.htm", COVER + "".join(f"<div>{line}</div>" for line in lines))
    assert document.text.endswith(f"\n{sentence} States.")


def test_a_running_header_does_not_end_the_section(items):
    header = "<hr><p>PART II</p><p>Item 7</p>"
    opening = "<p>PART II</p><p><b>ITEM 7. MANAGEMENT’S DISCUSSION AND ANALYSIS</b></p><p><b>Revenue</b></p>"
    pages = "".join(f"{header}<p>Revenue rose in region {name} this year.</p>" for name in "ABCD")
    [document] = items("a.htm", f"{COVER}<hr>{opening}{pages}")
    assert section_at(document, "region D") == ("MD&A", "Revenue")


def test_thousands_of_unclosed_tags_lose_nothing(items):
    [document] = items("a.htm", COVER + "<font><div>Sales fell in the year." * 3000 + "</html><p>The last one.")
    assert document.text.count("Sales fell") == 3000 and document.text.endswith("The last one.")


@pytest.mark.parametrize("wrap", ["{}", "<html><pre>{}</pre></html>"])
def test_a_hard_wrapped_filing_has_whole_sentences_and_no_tables(items, wrap):
    [document] = items("a.txt", submission(("10-Q", wrap.format(TYPEWRITTEN))))
    assert document.text.split("\n")[2:] == [
        "Gross margin fell in the quarter because the cost of components used in manufacturing rose faster than "
        "the Company was able to raise prices in the United States, and because of lower volumes."
    ]
    assert section_at(document, "Gross margin fell") == ("MD&A", "GROSS MARGIN")


def test_a_submission_gives_its_form_and_its_earnings_release(items):
    form, release = items(
        "a.txt",
        submission(
            ("8-K", "<p>The results are in the exhibit.</p>"),
            ("EX-99.1", "<p>Sales rose because prices rose.</p>"),
            ("GRAPHIC", "begin 644 logo.jpg\nM_]C_X``02D9)1@`!`0$`8`!@``#_\nend"),
            ("EX-101.SCH", "<XBRL><schema>The schema</schema></XBRL>"),
        ),
    )
    assert (
        form.filing == release.filing == Filing(form="8-K", company="ACME CORP", cik=42, sic=3571, period="2024-01-02")
    )
    assert (form.global_id, release.global_id) == ("0000000042-24-000007", "0000000042-24-000007/2")
    assert release.published_at.isoformat() == "2024-01-03T02:30:00+00:00"
    assert section_at(release, "Sales rose")[0] == "Earnings release"


def test_a_submission_that_is_cut_off_or_has_no_prose_says_so(outcomes):
    assert outcomes("a.txt", submission(("8-K", "<p>The results are in.</p>"))[:-30]) == ["damaged"]
    assert outcomes("a.txt", submission(("4", "<XML><owner>The owner</owner></XML>"))) == ["no_text"]


@pytest.mark.parametrize(("filed", "public"), [("20240103", "2024-01-03T11:00"), ("20240102", "2024-01-03T02:30")])
def test_a_filing_that_counts_for_the_next_day_is_dated_when_that_opens(items, filed, public):
    content = submission(("8-K", "<p>The results are in.</p>")).replace("ITEM I", f"FILED AS OF DATE:\t{filed}\nITEM I")
    assert items("a.txt", content)[0].published_at.isoformat().startswith(public)


@pytest.mark.parametrize(("signature", "day"), [("<p>SIGNATURE</p><p>Date: March 7, 2024</p>", 7), ("", None)])
def test_an_8_k_alone_is_dated_by_its_signature_and_not_by_its_event(items, signature, day):
    cover = COVER.replace("10-Q", "8-K") + "<p>Date of Report (Date of earliest event reported): March 1, 2024</p>"
    [document] = items("a.htm", f"{cover}<p>The plant shut because it flooded.</p>{signature}")
    assert (document.published_at and document.published_at.day) == day


@pytest.mark.parametrize(
    ("form", "headings", "section"),
    [
        ("20-F", ["Item 3. Key Information", "D. Risk Factors"], "Risk factors"),
        ("20-F", ["ITEM 3. KEY INFORMATION", "3.D RISK FACTORS"], "Risk factors"),
        ("20-F", ["Item 3.D. Risk factors"], "Risk factors"),
        ("20-F", ["Item 3.D. Risk factors", "Item 4.B Business overview"], "Business"),
        ("20-F", ["Item 5. Operating and Financial Review and Prospects", "A. Operating Results"], "MD&A"),
        ("20-F", ["Item 5.A Operating Results"], "MD&A"),
        ("20-F", ["Item 15. Controls and Procedures", "Item 16K. Cybersecurity"], "Item 16K"),
        ("10-K", ["MANAGEMENT’S DISCUSSION AND ANALYSIS OF FINANCIAL CONDITION (MD&amp;A)"], "MD&A"),
    ],
)
def test_a_section_is_known_however_its_heading_is_numbered(items, form, headings, section):
    bold = "".join(f"<p><b>{heading}</b></p>" for heading in headings)
    [document] = items("a.htm", f"{COVER.replace('10-Q', form)}{bold}<p>Tariffs hurt our margins.</p>")
    assert section_at(document, "Tariffs")[0] == section


@pytest.mark.parametrize("on_each_page", [False, True])
def test_a_list_of_contents_does_not_move_the_section(items, on_each_page):
    titles = ["Item 1. Business", "Item 1A. Risk factors", "Item 2. Properties", "Item 4. Mine safety disclosures"]
    contents = "".join(f"<p>{title}</p>" for title in titles)
    pages = "".join(
        f"<hr><p>{title.upper()}</p><p>This is page {page} of part {number} here.</p>"
        + (f"{contents}<p>It goes on with {page} in part {number} here.</p>" if on_each_page else "")
        for number, title in enumerate(titles)
        for page in "abc"
    )
    [document] = items("a.htm", f"{COVER.replace('10-Q', '10-K')}<hr>{contents}{pages}")
    assert {section_at(document, phrase)[0] for phrase in re.findall(r".*part 1 here", document.text)} == {
        "Risk factors"
    }
    assert section_at(document, "page c of part 3")[0] == "Item 4"


def test_a_typewritten_filing_in_one_div_keeps_its_paragraphs(items):
    [document] = items("a.htm", f"<html><body><div>{TYPEWRITTEN.partition('<PAGE>')[0]}</div></body></html>")
    assert section_at(document, "Gross margin fell") == ("MD&A", "GROSS MARGIN")


@pytest.mark.parametrize(
    ("title", "opening", "company"),
    [
        ("Acme Reports Third Quarter Results", "Acme Corp. today announced", "Acme Corp."),
        ("Acme reports third quarter results", "Analysts said", None),
        ("Acme Announces Date of Third Quarter Results", "Acme Corp. today announced", None),
    ],
)
def test_only_a_company_s_own_results_are_an_earnings_release(items, title, opening, company):
    [document] = items("a.txt", f"{title}\n\n{opening} that sales fell.\n")
    assert (document.filing and document.filing.company) == company
