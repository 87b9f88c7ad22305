"""PDFs that have a text layer."""

import re
from collections.abc import Iterator
from contextlib import closing
from threading import Lock

import pypdfium2
from pypdfium2 import raw

from causal_etl.documents import Document
from causal_etl.readers import limits
from causal_etl.readers.articles import article
from causal_etl.readers.datelines import printed_date
from causal_etl.readers.file import File
from causal_etl.readers.filings.cover import COVER, read_cover
from causal_etl.readers.filings.parts import Header, part_document
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.paragraphs import PAGE_BREAK, Paragraph, continuous
from causal_etl.readers.pdf_layout import Line, headline, in_reading_order, paragraphs_from
from causal_etl.readers.pdf_text import runs_of_text
from causal_etl.readers.text import one_line
from causal_etl.readers.unwrap import Joiner

_PDFIUM = Lock()  # it is not thread-safe
_NOT_A_TITLE = re.compile(r"untitled|^microsoft |\.(docx?|pdf|indd|html?|pptx?)$|^\S*$", re.I)
_COVER_WITHIN = 40_000  # an annual report puts a letter to shareholders first


def read(file: File) -> Iterator[Document]:
    limits.check_size(file.size, limits.DOCUMENT_BYTES, "a PDF")
    with _PDFIUM:
        pages, declared_title = _pages(file)
    joiner = Joiner("\n".join(line.text for page in pages for line in page))
    paragraphs: list[Paragraph] = []
    for page in pages:
        paragraphs += [*paragraphs_from(page, joiner), PAGE_BREAK]
    paragraphs = continuous(paragraphs)
    text = "\n".join(paragraph.text for paragraph in paragraphs)
    if len(text.split()) < len(pages) * 2:
        raise Unreadable("no_text", "The PDF has no text layer; it is probably a scan. Run OCR on it first.")
    if COVER.search(text[:_COVER_WITHIN]) and read_cover(text, {}).form:
        yield part_document(file, paragraphs, {}, Header())
        return
    yield article(
        id=file.basename,
        position="file",
        title=_title(headline(next(filter(None, pages))), declared_title),
        body=text,
        url=file.url,
        publisher=file.options.publisher,
        published=printed_date(text),
    )


def _pages(file: File) -> tuple[list[list[Line]], str]:
    try:
        with closing(pypdfium2.PdfDocument(file.path)) as pdf:
            if len(pdf) > limits.PDF_PAGES:
                raise Unreadable("too_large", f"The limit for a PDF is {limits.PDF_PAGES:,} pages. Split it.")
            pages = []
            for page in pdf:
                with closing(page):
                    pages.append(in_reading_order(runs_of_text(page)))
            return pages, one_line(pdf.get_metadata_value("Title"))
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        if getattr(error, "err_code", None) in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("encrypted", "The PDF is encrypted. Save a copy with no password.") from None
        raise Unreadable("damaged", "The PDF is damaged or ends early. Fetch it again.") from None


def _title(shown: str | None, declared: str) -> str | None:
    """What the first page shows in large type, else what the file's properties say, which is often a file name."""
    if shown and " " in shown:
        return shown
    return shown if _NOT_A_TITLE.search(declared) else declared
