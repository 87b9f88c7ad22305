"""Rich Text Format."""

import re
from collections.abc import Iterator

import ftfy
from striprtf.striprtf import rtf_to_text

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits, plain
from causal_etl.readers.exports.databases import database_of
from causal_etl.readers.exports.text import read_export
from causal_etl.readers.file import InputFile
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.text import normalise
from causal_etl.readers.text.raised import raised, settle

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
    rtf = re.sub(r"(?<!\\)\\(nest)?cell\b", r"\\tab", _FONT_OR_FIELD.sub("\n", rtf))
    text = settle(ftfy.fixes.fix_surrogates(rtf_to_text(rtf[rtf.index("{") :], errors="replace")))
    if database_of(text):
        return read_export(text.replace("\n", "\n\n"), file)
    return plain.articles_in(normalise(text), file)
