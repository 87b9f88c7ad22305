"""A PDF as one document: an article, or a filing if it has an SEC cover. Clippings load apart."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import groupby, pairwise
from threading import Lock
from typing import Any

import pypdfium2
from pypdfium2 import raw

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.articles import article
from causal_etl.readers.dates.datelines import printed_date
from causal_etl.readers.exports.databases import database_of
from causal_etl.readers.exports.text import read_export
from causal_etl.readers.file import InputFile
from causal_etl.readers.filings.cover import COVER, read_cover
from causal_etl.readers.filings.parts import Header, part_document
from causal_etl.readers.filings.releases import as_release
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.pdf.layout import Line, headline, in_reading_order, paragraphs_from
from causal_etl.readers.pdf.printed import printed_lines
from causal_etl.readers.pdf.runs import runs_of_text
from causal_etl.readers.plain import numbered
from causal_etl.readers.publishers import has_wire_credit
from causal_etl.readers.text import one_line
from causal_etl.readers.text.digests import could_be_story
from causal_etl.readers.text.paragraphs import PAGE_BREAK, Paragraph, continuous
from causal_etl.readers.text.unwrap import Joiner

_PDFIUM = Lock()  # it is not thread-safe
_NOT_A_TITLE = re.compile(r"untitled|^microsoft |\.(docx?|pdf|indd|html?|pptx?)$|^\S*$", re.I)
_COVER_WITHIN = 40_000  # an annual report puts a letter to shareholders first
_EXPORT_WITHIN = 100  # pages. An export may open with a list of its articles.
_TOP_LINES = 6
_TURNED_WORDS = 30  # more than a watermark or the labels of a chart have
_STAMP_WORDS = 10  # a scanned page may still carry a typed header or page number


def read(file: InputFile) -> Iterator[Document | Rejected]:
    limits.check_size(file.size, limits.DOCUMENT_BYTES, "a PDF")
    with _PDFIUM:
        pages, scanned, declared_title = _pages(file)
    if database_of("\n".join(line.text for page in pages[:_EXPORT_WITHIN] for line in page)):
        yield from read_export(printed_lines(pages), file)
        return
    if not scanned and len(starts := _openings(pages)) > 1:
        nameless = replace(file, name=file.basename)  # one address cannot be that of each article
        yield from numbered(_clipping(nameless, pages[start:end]) for start, end in pairwise([*starts, len(pages)]))
        return
    document = _document(file, pages, scanned, declared_title)
    yield document
    if scanned:
        yield Rejected(
            position="scanned pages",
            reason="scanned_pages",
            detail=f"{len(scanned)} of {len(pages)} pages are pictures with no text layer, starting at page "
            f"{min(scanned) + 1}. The rest was read. If they hold text, run OCR on the file.",
            publisher=document.publisher,
            url=document.url,
        )


def _openings(pages: list[list[Line]]) -> list[int]:
    """The pages that open as the first does, with a headline above a dateline, if that is not a running header."""
    found: dict[str, int] = {}
    datelines = set()
    for index, page in enumerate(pages):
        title, top = headline(page) or "", [line.text for line in page[:_TOP_LINES]]
        dateline = next((text for text in top[1:] if has_wire_credit(text) or printed_date(text)), None)
        if dateline and title.count(" ") > 1 and title.startswith(top[0]) and could_be_story(title):
            found.setdefault(title, index)
            datelines.add(dateline)
        elif not index:
            return []
    return list(found.values()) if len(datelines) > 1 else []


def _clipping(file: InputFile, pages: list[list[Line]]) -> Document | Rejected:
    try:
        return _document(file, pages, set(), "")
    except Unreadable as error:
        return error.at("file")


def _document(file: InputFile, pages: list[list[Line]], scanned: set[int], declared_title: str) -> Document:
    joiner = Joiner("\n".join(line.text for page in pages for line in page))
    paragraphs: list[Paragraph] = []
    # Stretch by stretch, or the halves of two sentences would be joined across the pages that cannot be read.
    for _, stretch in groupby(range(len(pages)), key=lambda index: index in scanned):
        paged = ([*paragraphs_from(pages[index], joiner), PAGE_BREAK] for index in stretch)
        paragraphs += continuous(paragraph for page in paged for paragraph in page)
    text = "\n".join(paragraph.text for paragraph in paragraphs)
    if len(text.split()) < len(pages) * 2:
        raise Unreadable("no_text", "The PDF has no text layer; it is probably a scan. Run OCR on it first.")
    if COVER.search(text[:_COVER_WITHIN]) and read_cover(text, {}).form:
        return part_document(file, paragraphs, {}, Header())
    document = article(
        id=file.basename,
        position="file",
        title=_title(headline(next(filter(None, pages))), declared_title),
        body=text,
        url=file.url,
        publisher=file.options.publisher,
        published=printed_date(text),
    )
    return as_release(document, is_own=not has_wire_credit(text[:700]))


def _pages(file: InputFile) -> tuple[list[list[Line]], set[int], str]:
    """Each page's lines, the indexes of the scanned pages, and the title in the file's properties."""
    try:
        with closing(pypdfium2.PdfDocument(file.path)) as pdf:
            if len(pdf) > limits.PDF_PAGES:
                raise Unreadable("too_large", f"The limit for a PDF is {limits.PDF_PAGES:,} pages. Split it.")
            pages, scanned = [], set()
            for index, page in enumerate(pdf):
                with closing(page):
                    runs, turned = runs_of_text(page)
                    pages.append(in_reading_order(runs))
                    if len({word for word in turned if word.islower()}) > _TURNED_WORDS:
                        detail = f"Text that runs across the rest of page {index + 1} was not read. Turn it upright."
                        file.report_unread(f"page {index + 1}", detail)
                    if _is_scanned(page, pages[index]):
                        scanned.add(index)
            return pages, scanned, one_line(pdf.get_metadata_value("Title"))
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        if getattr(error, "err_code", None) in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("encrypted", "The PDF is encrypted. Save a copy with no password.") from None
        raise Unreadable("damaged", "The PDF is damaged or ends early. Fetch it again.") from None


def _is_scanned(page: Any, lines: list[Line]) -> bool:
    """Whether pictures fill most of a page that has next to no text. A logo on a blank page does not."""
    if sum(len(line.text.split()) for line in lines) >= _STAMP_WORDS:
        return False
    width, height = page.get_size()
    boxes = (picture.get_bounds() for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    visible = (
        max(0, min(right, width) - max(left, 0)) * max(0, min(top, height) - max(bottom, 0))
        for left, bottom, right, top in boxes
    )
    return bool(sum(visible) > width * height / 2)


def _title(shown: str | None, declared: str) -> str | None:
    """What the first page shows in large type, else what the file's properties say, which is often a file name."""
    if shown and " " in shown:
        return shown
    return shown if _NOT_A_TITLE.search(declared) else declared
