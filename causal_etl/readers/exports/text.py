"""An export in plain text, or in the text that another format was turned into."""

import re
from collections.abc import Iterator

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.exports import factiva, nexis
from causal_etl.readers.exports.databases import database_of
from causal_etl.readers.exports.entries import documents_of
from causal_etl.readers.file import InputFile
from causal_etl.readers.limits import Unreadable

_PAGE_FOOTER = re.compile(r"\s*Page \d+ of \d+(\s+\S+ \d{4} Factiva.*)?")


def read(file: InputFile) -> Iterator[Document | Rejected]:
    limits.check_size(file.size, limits.TEXT_BYTES, "an export")
    with file.open() as stream:
        return read_export(stream.read(), file)


def read_export(text: str, file: InputFile) -> Iterator[Document | Rejected]:
    """`text` keeps the file's lines."""
    lines = [line.rstrip() for line in text.replace("\xa0", " ").replace("\ufeff", "").splitlines()]
    lines = [line for line in lines if not _PAGE_FOOTER.fullmatch(line)]
    if (database := database_of(text)) == "foreign":
        raise Unreadable("unsupported_format", "The export's labels are not English. Set the interface to English.")
    entries_in = nexis.entries_in if database == "nexis" else factiva.entries_in
    return documents_of(list(entries_in(lines)), file)
