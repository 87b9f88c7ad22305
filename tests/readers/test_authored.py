import zipfile
from datetime import UTC, datetime
from io import BytesIO

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from causal_etl.readers import limits

STORY = "Sales fell $310 million because orders slowed."


def word(*paragraphs):
    document, saved = docx.Document(), BytesIO()
    document.add_paragraph("January 2, 2024")
    document.add_heading("Orders slow at Norvale Inc.", 0)
    for xml in paragraphs:
        document.element.body.append(parse_xml(f"<w:p {nsdecls('w')}>{xml}</w:p>"))
    document.save(saved)
    return saved.getvalue()


def run(text, looks=""):
    return f"<w:r><w:rPr>{looks}</w:rPr><w:t xml:space='preserve'>{text}</w:t></w:r>"


def test_a_word_file_reads_as_it_is_shown(items):
    paragraph = (
        run("Sales ") + f"<w:del>{run('rose ')}</w:del><w:ins>{run('fell ')}</w:ins>" + run("draft ", "<w:vanish/>")
        + f"<w:sdt><w:sdtContent>{run('$310')}</w:sdtContent></w:sdt>" + run("2", "<w:vertAlign w:val='superscript'/>")
        + f"<w:r><w:pict><w:txbxContent><w:p>{run('A note in a box.')}</w:p></w:txbxContent></w:pict></w:r>"
        + f"<w:hyperlink>{run(' million')}</w:hyperlink>" + run(" because orders slowed.")
    )  # fmt: skip
    [document] = items("a.docx", word(paragraph))
    assert document.text == f"Orders slow at Norvale Inc.\nJanuary 2, 2024\n{STORY}\nA note in a box."
    assert (document.title, f"{document.published_at:%F}") == ("Orders slow at Norvale Inc.", "2024-01-02")


def test_a_word_files_footnotes_follow_its_text(outcomes):
    document = docx.Document(BytesIO(word(run(STORY) + "<w:r><w:footnoteReference w:id='1'/></w:r>")))
    note = f"<w:footnotes {nsdecls('w')}><w:footnote><w:p>{run('Tax rose too.')}</w:p></w:footnote></w:footnotes>"
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, note.encode(), document.part.package)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(saved := BytesIO())
    assert outcomes("a.docx", saved.getvalue())[0].endswith(f"{STORY}\nTax rose too.")


def test_lifted_and_struck_digits_join_no_figure(outcomes):
    runs = run("Sales fell ") + run("$9", "<w:strike/>") + run("$310") + run("2", "<w:position w:val='6'/>")
    assert outcomes("a.docx", word(runs + run(" million because orders slowed.")))[0].endswith(STORY)


@pytest.mark.parametrize(
    ("headings", "count"),
    [(["Norvale slides on orders", "Harlowe gains on steel"], 2), (["Results of operations", "Prices and wages"], 1)],
)
def test_headings_part_articles_but_not_a_report(outcomes, headings, count):
    document = docx.Document()
    for heading in headings:
        document.add_heading(heading, 1)
        document.add_paragraph(STORY)
    document.save(saved := BytesIO())
    assert len(outcomes("a.docx", saved.getvalue())) == count


def test_a_broken_or_huge_word_file_is_refused(outcomes, monkeypatch):
    broken = BytesIO()
    with zipfile.ZipFile(broken, "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types")
        archive.writestr("word/document.xml", "")
    content = word(run(STORY))
    assert outcomes("a.docx", broken.getvalue()) == outcomes("a.docx", content[:5000]) == ["damaged"]
    monkeypatch.setattr(limits, "TEXT_BYTES", 10_000)
    assert outcomes("a.docx", content) == ["too_large"]


def test_rtf_reads_as_it_is_shown(outcomes):
    rtf = (
        r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fcharset0 Arial;}}{\header Page 1}\f0 Caf\'e9 slides\par "
        r"Sales {\deleted\revauth1 rose }fell {\v draft }$310{\super\fs12 2} million because "
        r'{\field{\*\fldinst{HYPERLINK "https://a.example"}}{\fldrslt{\ul orders}}} slowed.\par '
        r"It lost \u8364?5\super 3\nosupersub  million.}"
    )
    assert outcomes("a.doc", rtf) == [f"Café slides\n{STORY}\nIt lost €5 million."]
    assert outcomes("a.rtf", rtf[:-20]) == ["damaged"]


MARKDOWN = """\
![A pump](pump.png)

Sales **fell** $310[^1] million
because [orders][1] ~~rose~~ slowed.

| Year | Sales |
|---|---|
| 2023 | 310 |

> - Costs rose as `AT&T` left.

[1]: https://a.example/orders
"""


@pytest.mark.parametrize("heading", ["# Norvale *slides*", "Norvale slides\n=============="])
def test_markdown_is_reduced_to_its_words(items, heading):
    [document] = items("a.md", f"{heading}\n\n{MARKDOWN}")
    assert (document.title, document.text) == ("Norvale slides", f"Norvale slides\n{STORY}\nCosts rose as AT&T left.")


def test_front_matter_fills_the_roles(items, outcomes):
    front = "---\ntitle: Norvale slides\ndate: 2024-01-02 10:00:00 -05:00\ntickers: [NRV, ON]\nsource: https://a.example/1\n---"
    [document] = items("a.md", f"{front}\n# Norvale slides\n\n{STORY}")
    assert (document.text, document.published_at) == (f"Norvale slides\n{STORY}", datetime(2024, 1, 2, 15, tzinfo=UTC))
    assert (document.tickers, document.url) == (("NRV", "ON"), "https://a.example/1")
    assert outcomes("a.md", f"---\ntitle: [\n---\n{STORY}") == ["damaged"]


def test_markdown_with_several_articles_gives_each(items):
    digest = (
        f"## Norvale slides\n\nJanuary 2, 2024\n\n{STORY}\n\n## Vex gains\n\nJanuary 3, 2024\n\nIt rose on the news."
    )
    table = "| Date | Headline |\n|---|---|\n| 2024-01-02 | Norvale slides |\n| 2024-01-03 | Vex gains |"
    for text in (digest, table):
        assert [(each.title, each.published_at.day) for each in items("a.md", text)] == [
            ("Norvale slides", 2),
            ("Vex gains", 3),
        ]


def test_top_headings_start_articles_only_if_they_are_headlines(items):
    assert len(items("a.md", f"# Norvale slides again\n\n{STORY}\n\n# Vex gains on rain\n\n{STORY}")) == 2
    assert len(items("a.md", f"# Norvale slides again\n\n{STORY}\n\n# Outlook\n\n{STORY}")) == 1
