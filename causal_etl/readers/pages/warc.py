"""Web archives, such as Common Crawl's news: each captured page, read as if it had been saved alone."""

import re
from collections.abc import Iterator
from email.message import Message
from typing import Any

from warcio.archiveiterator import WARCIterator
from warcio.exceptions import ArchiveLoadFailed

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.articles import web_address
from causal_etl.readers.dates import Dates
from causal_etl.readers.file import InputFile
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.options import ReadOptions
from causal_etl.readers.parts import part_of, read_part

_CAPTURES = ("response", "resource", "conversion")  # the last is a WET file's text
_READABLE = re.compile(r"text/(x?html|plain)|application/(pdf|(xhtml|rss|atom)\+xml)")
_PAGE_FURNITURE = re.compile(r"(image|audio|video|font)/|.*(css|script|font)")
_CLOCK = Dates(ReadOptions())  # a capture's time is ISO 8601 in UTC, whatever the settings say of the pages'


def read(file: InputFile) -> Iterator[Document | Rejected]:
    number = 0
    with file.path.open("rb") as stream:
        try:
            records = WARCIterator(stream)
            for number, record in enumerate(records, start=1):
                if record.length is None:
                    raise ArchiveLoadFailed("A record has no length")
                url = web_address(record.rec_headers.get_header("WARC-Target-URI"))
                try:
                    declared = _readable_type(record, url, file) if url and record.rec_type in _CAPTURES else None
                    content = _payload(record) if declared else b""
                    _require_whole(record, records)
                    if url and declared:
                        with part_of(file, content, url, declared.get_content_charset()) as page:
                            yield from _captured(page, record.rec_headers, f"record {number}")
                except Unreadable as error:
                    error.url = url
                    yield error.at(f"record {number}", url or "")
            if records.offset < file.size:  # warcio stops in silence at a record that ends with its header
                raise ArchiveLoadFailed("A record has no content")
        except (ArchiveLoadFailed, AttributeError):  # the second is warcio's, on a record with no address
            raise Unreadable("damaged", f"The WARC file is damaged after {number} records. Fetch it again.") from None


def _captured(page: InputFile, headers: Any, position: str) -> Iterator[Document | Rejected]:
    captured = headers.get_header("WARC-Date")
    id = headers.get_header("WARC-Record-ID", "").strip("<>") or f"{page.url} {captured}"
    return read_part(page, id=id, position=position, known_at=_CLOCK.read_or_none(captured))


def _readable_type(record: Any, url: str, file: InputFile) -> Message | None:
    """The reply's parsed Content-Type, if it may hold an article."""
    warc, http = record.rec_headers, record.http_headers
    declared = Message()
    declared["Content-Type"] = (http or warc).get_header("Content-Type") or "text/html"
    kind = declared.get_content_type()
    status = http.get_statuscode() if http else "200"
    if status.startswith(("1", "3")) or status == "204" or url.endswith("/robots.txt") or _PAGE_FURNITURE.match(kind):
        return None
    if status not in ("200", "203"):
        file.report_unread(f"HTTP {status}", f"Replies with the status {status} were not read. The first is {url}")
    elif not _READABLE.fullmatch(kind):
        file.report_unread(kind, f"Replies of the type {kind} were not read. The first is {url}")
    else:
        return declared
    return None


def _payload(record: Any) -> bytes:
    if cause := record.rec_headers.get_header("WARC-Truncated"):
        raise Unreadable("damaged", f"The crawler kept only the start of this page (its reason: {cause}).")
    if record.http_headers and record.http_headers.get_header("Content-Encoding") == "br":
        raise Unreadable("unsupported_format", "The page was stored compressed with Brotli. Crawl it with gzip.")
    promised = record.http_headers.get_header("Content-Length", "") if record.http_headers else ""
    if promised.isdecimal() and record.payload_length < 0.9 * int(promised):  # a tool may have mended its line ends
        raise Unreadable("damaged", "The page is shorter than its reply's Content-Length, so the download broke off.")
    limits.check_size(record.length, limits.TEXT_BYTES, "one record")
    content: bytes = record.content_stream().read(limits.TEXT_BYTES + 1)
    limits.check_size(len(content), limits.TEXT_BYTES, "one record")
    return content


def _require_whole(record: Any, records: WARCIterator) -> None:
    errors = records.err_count
    records.read_to_end()
    if record.raw_stream.tell() < record.length:
        raise Unreadable("damaged", "The WARC file ends early, in this record. Fetch it again.")
    if records.err_count > errors:
        raise Unreadable("damaged", "The record is longer than its Content-Length says. Fetch the file again.")
