"""Rich Text Format."""

import re
from collections.abc import Iterator
from html import escape

import ftfy
from striprtf.striprtf import rtf_to_text

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits, plain
from causal_etl.readers.exports.databases import database_of
from causal_etl.readers.exports.text import read_export
from causal_etl.readers.file import InputFile
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.tables import html_table
from causal_etl.readers.text import normalise
from causal_etl.readers.text.raised import raised, settle

_CELL = "\ufdd2"  # a noncharacter
_CONTROLS = r"(?:\\(?!par\b|nosupersub|plain|v0|deleted0|strike0|up0|u-?\d)[a-z]++-?\d*+ ?|[\r\n])*+"
_WORDS = r"(?:[^\\{}]|\\'\w\w|\\u-?\d+|\\[lr](?:dbl)?quote)*+"
# striprtf keeps hidden and deleted words, and lowers a footnote's mark into the figure before it.
_UNSEEN = re.compile(rf"(?<!\\)\\(?:v|deleted|strike)\b ?({_CONTROLS}){_WORDS}")
_RAISED = re.compile(rf"(?<!\\)\\(?:super|up(?:[4-9]|[1-9]\d))\b ?({_CONTROLS})({_WORDS})")
# A line break means nothing in RTF. Here it keeps striprtf's searches for fonts linear, and its URLs out of the text.
_FONT_OR_FIELD = re.compile(r"(?<!\\)(?=\\f(?:\d|ldinst))")


def read(file: InputFile) -> Iterator[Document | Rejected]:
    limits.check_size(file.size, limits.TEXT_BYTES, "an RTF file")
    rtf = file.path.read_bytes().decode("cp1252", errors="replace")
    braces = re.sub(r"(?s)\\.", "", rtf)
    if "\\bin" not in rtf and braces.count("{") > braces.count("}"):
        raise Unreadable("damaged", "The RTF file ends early. Save it again.")
    rtf = _UNSEEN.sub(r"\1{}", rtf)
    rtf = _RAISED.sub(lambda run: f"{run[1]}{{}}{raised(run[2])}", rtf)
    rtf = re.sub(r"(?<!\\)\\(nest)?cell\b ?", f"{{}}{_CELL}", _FONT_OR_FIELD.sub("\n", rtf))
    if "\\shptxt" in rtf:
        file.report_unread("text boxes", "The text boxes in the RTF file were not read. Save it as docx.")
    text = settle(ftfy.fixes.fix_surrogates(rtf_to_text(rtf[rtf.index("{") :], errors="replace")))
    table, text = _as_table(text) if _CELL in text else "", text.replace(_CELL, "\t")
    if database_of(text):
        return read_export(text.replace("\n", "\n\n"), file)
    if table and html_table.is_table_of_articles(table, file.options):
        return html_table.read_html(table, file)
    return plain.articles_in(normalise(text), file)


def _as_table(text: str) -> str:
    """As HTML, with what stands above the first row and below the last outside the table."""
    first = text.rfind("\n", 0, text.index(_CELL)) + 1
    *rows, rest = re.split(f"{_CELL}\n", escape(text[first:]) + "\n")
    cells = "".join(f"<tr><td>{row.replace(_CELL, '<td>')}" for row in rows).replace("\n", "<br>")
    return f"<p>{escape(text[:first])}</p><table>{cells}</table><p>{rest}</p>"
