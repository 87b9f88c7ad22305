"""A form or an exhibit saved by itself, as HTML, inline XBRL or plain text."""

from collections.abc import Iterator

from causal_etl.documents import Document
from causal_etl.readers import limits
from causal_etl.readers.file import InputFile
from causal_etl.readers.filings.parts import Header, part_document, read_part


def read(file: InputFile) -> Iterator[Document]:
    limits.check_size(file.size, limits.DOCUMENT_BYTES, "a filing")
    with file.open() as stream:
        paragraphs, facts = read_part(iter(lambda: stream.read(limits.MB), ""))
    yield part_document(file, paragraphs, facts, Header())
