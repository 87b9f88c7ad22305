"""Tells a file's format from its content and hands it to that format's reader."""

import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from causal_etl.documents import Document, Rejected
from causal_etl.readers import archives, limits
from causal_etl.readers.columns import find_delimiter
from causal_etl.readers.file import File
from causal_etl.readers.filings.cover import looks_like_filing
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.options import ReadOptions

ENVELOPE_MAGIC = b"causal-etl envelope\n"

_DEFAULTS = ReadOptions()
_SUBMISSION = re.compile(r"^<(SEC-DOCUMENT|SEC-HEADER|IMS-DOCUMENT|SUBMISSION)>|\A<DOCUMENT>\s*<TYPE>", re.M)
_FIRST_TAG = re.compile(r"(?:\s+|<\?.*?\?>|<!--.*?-->|<!doctype(?:[^>\[]|\[.*?\])*+>)*+<([\w:]+)[\s/>]", re.S | re.I)
_JSON = re.compile(r'\{\s*["}]|\[\s*[\[{\]"]')
_HTML_TAG = re.compile(r"<(html|head|body|p|div|br|h1|article|table|pre)[\s/>]", re.I)
_ERROR_PAGE = re.compile(
    r"<title>\s*(SEC\.gov \| (?:Request Rate|Your Request|File Unavailable)[^<]*|Access Denied|Just a moment\.*"
    r"|(?:[45]\d\d\W+)?(?:Forbidden|(?:Page )?Not Found|Bad Gateway|Service Unavailable|Too Many Requests))\s*<",
    re.I,
)
_SAVE_AS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as xlsx, CSV or PDF, with no password",
    b"{\\rtf": "an RTF file. Save it as plain text or PDF",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard. Unpack it, or use gzip",
}


def read(path: Path, *, name: str | None = None, options: ReadOptions = _DEFAULTS) -> Iterator[Document | Rejected]:
    """Every record in a file, in order. `name` is the file's original name or URL. Bad content never raises."""
    return _read(File(path, name or path.name, options), depth=0)


def is_feed(path: Path) -> bool:
    try:
        return _text_format(File(path, path.name, _DEFAULTS)) == "feeds"
    except Unreadable:
        return False


def _read(file: File, depth: int) -> Iterator[Document | Rejected]:
    with file.path.open("rb") as stream:
        magic = stream.read(1024)
    try:
        limits.check_size(file.size, limits.FILE_BYTES, "a file")
        if archives.is_archive(file, magic):
            if depth == limits.ARCHIVE_DEPTH:
                raise Unreadable("too_deep", f"Archives are nested more than {depth} deep. Unpack the file first.")
            yield from archives.read(file, magic, lambda member: _read(member, depth + 1))
        else:
            # Imported on demand: the libraries behind some formats take longer to load than most files take to read.
            yield from import_module(f"causal_etl.readers.{_format(file, magic)}").read(file)
    except Unreadable as error:
        yield error.at("file")
    except (OSError, MemoryError, ImportError):
        raise  # the machine's fault, not the file's
    except Exception as error:  # parsers raise all sorts on broken input, and one file must not stop a batch
        yield Unreadable("reader_error", f"The file could not be parsed: {error!r}").at("file")


def _format(file: File, magic: bytes) -> str:
    if magic.startswith(ENVELOPE_MAGIC):
        return "envelope"
    if re.search(rb"(?:\A|[\r\n])\W*%PDF-\d", magic):
        return "pdf"
    if magic.startswith(b"PAR1"):
        return "parquet"
    if magic.startswith(b"PK\x03\x04"):
        return "workbook"
    for signature, advice in _SAVE_AS.items():
        if magic.startswith(signature):
            raise Unreadable("unsupported_format", f"The file is {advice}.")
    return _text_format(file)


def _text_format(file: File) -> str:
    head = file.head.lstrip("\ufeff \t\n")
    if not head:
        raise Unreadable("empty", "The file is empty.")
    if len(re.findall(r"[\x00-\x08\x0e-\x1a\ufffd]", head)) > 10 + len(head) / 20:
        raise Unreadable("unsupported_format", "The file is in no known format. If it is text, set `encoding`.")
    if _JSON.match(head):
        return "json_records"
    if _SUBMISSION.search(head[:2000]):
        return "filings.submission"
    if tag := _FIRST_TAG.match(head):
        return _markup_format(file, tag[1].lower())
    if file.suffix in (".json", ".jsonl", ".ndjson"):
        return "json_records"
    if file.suffix in (".csv", ".tsv", ".tab", ".psv") or find_delimiter(head, file.options, least=2):
        return "delimited"
    if file.suffix in (".htm", ".html") and _HTML_TAG.search(head):
        return _markup_format(file, "html")
    if file.suffix in (".pdf", ".xlsx", ".parquet"):
        raise Unreadable("damaged", f"The file is named {file.suffix} but holds something else.")
    return "filings.standalone" if "<PAGE>" in head or looks_like_filing(head) else "plain"


def _markup_format(file: File, root: str) -> str:
    if root in ("rss", "rdf:rdf", "feed", "atom:feed"):
        return "feeds"
    if root in ("urlset", "sitemapindex"):
        raise Unreadable("not_a_feed", "This is a sitemap, not an RSS or Atom feed. Use the site's feed address.")
    if root not in ("html", "span", "font", "b") and not _HTML_TAG.search(file.head):
        raise Unreadable("unsupported_format", f"The file is XML with the root <{root}>, not a feed or a page.")
    if refusal := _ERROR_PAGE.search(file.head):
        raise Unreadable("error_page", f"This is a server's error page, not a document: {refusal[1].strip()}")
    if "<ix:" in file.head or "/Archives/edgar/" in file.name:
        return "filings.standalone"
    return "filings.standalone" if looks_like_filing(_without_tags(file.head)) else "pages"


def _without_tags(html: str) -> str:
    html = re.sub(r"(?is)<(script|style|title)\b.*?(</\1>|\Z)", "", html)
    return re.sub(r"<[^<>]*>|&#?\w+;", " ", re.sub(r"(?i)<(p|div|tr|h\d)\b", "\n<", html))
