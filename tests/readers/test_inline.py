"""Words stay as they are shown, whichever markup raises, hides or encodes them."""

import json
from io import BytesIO

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml

LEAD = "Norvale sales fell 4% because orders slowed in the second half of the year."
SHEET = "<style>.c3{vertical-align:super} .c4{display:none} @media print{.c5{display:none}}</style>"
MARKED = [
    '$310<font size="1" style="position:relative;top:-1pt">2</font> million',
    '$310<span style="font-size:8pt;position:relative;top:-3.5pt">2</span> million',
    '$310<span style="font-variant-position:super">2</span> million',
    "$310<sup>1-3</sup> million",
    "$310<sup>iv</sup> million",
    "$310<sup>Note 2</sup> million",
    '$310<a href="#f4">4</a> million',
    '$310<span class="sidenote">Before tax.</span> million',
    '$310<span style="font-size:0">Advertisement</span> million',
    '$310<span style="opacity:0">9</span> million',
    '$310<span class="d-none">9</span> <span class="d-none d-md-inline">million</span>',
    '$310<span style="position:absolute;width:1px;height:1px;overflow:hidden">link</span> million',
    '$310<i class="material-icons">arrow_downward</i> <span class="watermark">DRAFT </span>million',
    "<big>$310</big><!-- x --> <b>million<svg><title>Link</title></svg></b>",
]
SHOWN = dict.fromkeys(MARKED, "$310 million") | {
    "6<small><sup>7</sup>&frasl;<sub>8</sub></small>%": "6 7/8%",
    '6<font size="1">7/8</font>%': "6 7/8%",
    '6<span class="num">7</span>/<span class="den">8</span>%': "6 7/8%",
    'the sum in Note <a href="#note4">4</a>': "the sum in Note 4",
}


def page(body, head="", title="Norvale slides"):
    top = f'<html><head><title>Norvale slides</title>{head}</head><body><nav><a href="/">Home</a></nav>'
    return f"{top}<article><h1>{title}</h1><p>{LEAD}</p>{body}</article></body></html>"


def fell(amount):
    return f"Sales fell to {amount} because orders slowed."


@pytest.mark.parametrize("written", SHOWN)
def test_a_sentence_reads_as_it_is_shown(outcomes, written):
    files = {
        "a.html": page(f"<p>{fell(written)}</p>"),
        "a.htm": f"<html><p>Item 7. Management's Discussion</p><p>{fell(written)}</p></html>",
        "a.json": json.dumps({"body": fell(written)}),
    }
    for name, content in files.items():
        assert outcomes(name, content)[0].split("\n")[-1] == fell(SHOWN[written]), name


def test_a_style_sheet_may_raise_and_hide(outcomes):
    written = '$310<span class="c1 c3">2</span><span class=c4>9</span> <span class="c5">million</span>'
    assert outcomes("a.html", page(f"<p>{fell(written)}</p>", SHEET))[0].endswith(fell("$310 million"))


@pytest.mark.parametrize(("written", "shown"), [("$310[2] million", "$310 million"), ("67⁄8%", "6 7/8%")])
def test_a_figure_stays_whole_once_its_markup_is_lost(outcomes, written, shown):
    assert outcomes("a.txt", fell(written)) == [fell(shown)]


@pytest.mark.parametrize("hiding", ["hidden", 'class="sr-only"', 'style="max-height:0;overflow:hidden"'])
def test_a_hidden_paragraph_is_left_out(outcomes, hiding):
    hidden = f"<p {hiding}>Read on, because there is more to this story.</p>"
    in_cell = json.dumps({"title": "Norvale slides", "body": f'<div class="offscreen-x">{hidden}<p>{LEAD}</p></div>'})
    assert outcomes("a.html", page(hidden)) == outcomes("a.json", in_cell) == [f"Norvale slides\n{LEAD}"]


def test_a_line_break_in_a_headline_is_a_space(items):
    assert items("a.html", page("", title="Norvale<br>slides"))[0].text == f"Norvale slides\n{LEAD}"


def test_word_follows_inherited_styles_and_equations(outcomes):
    document, saved = docx.Document(), BytesIO()
    up, mark, note = (document.styles.add_style(name, WD_STYLE_TYPE.CHARACTER) for name in ("Up", "Mark", "Note"))
    up.font.superscript, mark.base_style, note.font.hidden = True, up, True
    paragraph = document.add_paragraph("Sales fell to $310")
    for words, style in [("2", mark), (" check this", note), (" million at 6", None)]:
        paragraph.add_run(words, style)
    parts = "<num><r><t>7</t></r></num><den><r><t>8</t></r></den>"
    paragraph._p.append(parse_xml(f'<oMath xmlns="{docx.oxml.ns.nsmap["m"]}"><f>{parts}</f></oMath>'))
    paragraph.add_run("% because orders slowed.")
    document.save(saved)
    assert outcomes("a.docx", saved.getvalue()) == [fell("$310 million at 6 7/8%")]
