"""An export saved as a web page."""

import re
from collections.abc import Iterator

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.exports.text import read_export
from causal_etl.readers.file import InputFile
from causal_etl.readers.text.markup import paragraphs_of
from causal_etl.readers.text.paragraphs import PAGE_BREAK

_UNCODED_HEADLINE = re.compile(r"""<div id=["']?hd["']?>""")


def read(file: InputFile) -> Iterator[Document | Rejected]:
    limits.check_size(file.size, limits.TEXT_BYTES, "an export")
    with file.open() as stream:
        return read_export(lines_of(_UNCODED_HEADLINE.sub(r"\g<0>HD ", stream.read())), file)


def lines_of(html: str) -> str:
    """A blank line between paragraphs, and a field's code in front of its value."""
    return "\n\n".join(paragraph.text for paragraph in paragraphs_of([html]) if paragraph != PAGE_BREAK)
