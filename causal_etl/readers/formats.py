"""Tells a file's format from its content and hands it to that format's reader."""

import re
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path

from causal_etl.documents import Document, Rejected, Unread
from causal_etl.readers import archives, limits
from causal_etl.readers.calls.transcript import as_call, is_transcript
from causal_etl.readers.exports.databases import database_of
from causal_etl.readers.file import InputFile
from causal_etl.readers.filings.cover import looks_like_filing
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.options import ReadOptions
from causal_etl.readers.tables.headers import find_delimiter, is_bare_table

ENVELOPE_MAGIC = b"causal-etl envelope\n"
CHARSET_MAGIC = b"causal-etl charset: "

# Each table names the module, under `readers`, whose `read` takes the file. The first match wins.
_BY_BYTES = {
    re.escape(ENVELOPE_MAGIC): "envelope",
    CHARSET_MAGIC: "replies",
    rb"WARC/\d\.\d+\r?\n": "pages.warc",
    rb"(\xef\xbb\xbf)?\s*From (-|\S+@\S+|MAILER-DAEMON|[^\r\n]*\d:\d\d[^\r\n]*)\s*[\r\n]>?[\w-]+:": "mail.mbox",
    rb"\d+ *\n(Return-Path|Delivered-To|Received|From|M(IME|ime)-Version|Content-Type|X-[\w-]+): ": "mail.emlx",
    rb"(\xef\xbb\xbf)?\s*\{\\rtf": "authored.rtf",
    rb"\xd0\xcf\x11\xe0": "tables.xls",
    rb"(.*[\r\n])?\W*%PDF-\d": "pdf.reader",
    rb"PAR1": "tables.parquet",
    rb"PK\x03\x04": "tables.workbook",
}
_BY_OPENING = {
    r'\A(\{\s*["}]|\[\s*[\[{\]"])': "tables.json_records",
    r"(?m)^<(SEC-DOCUMENT|SEC-HEADER|IMS-DOCUMENT|SUBMISSION)>|\A<DOCUMENT>\s*<TYPE>": "filings.submission",
}
_BY_ROOT = {
    "rss": "wires.feeds",
    "rdf": "wires.feeds",
    "feed": "wires.feeds",
    "newsmessage": "wires.newsml_g2",
    "newsitem": "wires.newsml_g2",
    "packageitem": "wires.newsml_g2",
    "newsml": "wires.newsml_1",
    "nitf": "wires.nitf",
}

_DELIMITED = (".csv", ".tsv", ".tab", ".psv")
_DEFAULTS = ReadOptions()
_FIRST_TAG = re.compile(r"(?:\s+|<\?.*?\?>|<!--.*?-->|<!doctype(?:[^>\[]|\[.*?\])*+>)*+<([\w:]+)[\s/>]", re.S | re.I)
_HTML_TAG = re.compile(r"<(html|head|body|p|div|br|h1|article|table|pre)[\s/>]", re.I)
_ERROR_PAGE = re.compile(
    r"<title>\s*(SEC\.gov \| (?:Request Rate|Your Request|File Unavailable)[^<]*|Access Denied|Just a moment\.*"
    r"|(?:[45]\d\d\W+)?(?:Forbidden|(?:Page )?Not Found|Bad Gateway|Service Unavailable|Too Many Requests))\s*<",
    re.I,
)
_WIRE_ITEM = re.compile(r"<(?:\w+:)?(NewsML|newsItem|nitf)[\s>]")
_MAIL_HEADERS = re.compile(r"(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*)+")
_FACTIVA_PAGE = [re.compile(r"""class=["']article [a-z]{2}Article["']"""), re.compile(r"<title>\s*Factiva\s*<")]
_MARKDOWN_OPENING = re.compile(r"# \S.*\n\n|(?:---|\+\+\+)\n(?:.*\n){0,30}?title ?[:=]")
_LABELLED_OPENING = re.compile(r"(?:[A-Za-z ]{2,20}: .*\n+){0,4}?(?:title|headline): .*\n+[A-Za-z ()]{2,20}:\s", re.I)
_OTHER_NOTATION = re.compile(  # subtitles, calendars, citations, TeX, YAML, SQL, and Python's own printing
    r"WEBVTT|1\n[\d:,]+ --> |BEGIN:V[A-Z]+\n|TY  - |@\w+\{\S+,\n|\\documentclass|%YAML|(?:---\n)?- \w+: .*\n  \w+: "
    r"|INSERT INTO |CREATE TABLE |\[?\{'\w+': "
)
_OTHER_SUFFIXES = (".yaml", ".yml", ".toml", ".ini", ".sql", ".tex", ".bib", ".ris", ".ics", ".srt", ".vtt")


def read(
    path: Path,
    *,
    name: str | None = None,
    options: ReadOptions = _DEFAULTS,
    charset: str | None = None,
    on_unread: Callable[[Unread], object] | None = None,
) -> Iterator[Document | Rejected]:
    """Every record in a file, in order. Bad content never raises.

    `name` is the file's original name or URL, and `charset` the encoding that its HTTP reply declared. `on_unread` is
    told, once each, of the fields and parts that seem to matter and were left out.
    """
    return read_file(InputFile(path, name or path.name, options, charset, on_unread))


def is_feed(path: Path) -> bool:
    try:
        return _text_format(InputFile(path, path.name, _DEFAULTS)) == "wires.feeds"
    except Unreadable:
        return False


def read_file(file: InputFile) -> Iterator[Document | Rejected]:
    with file.path.open("rb") as stream:
        magic = stream.read(1024)
    try:
        limits.check_size(file.size, limits.FILE_BYTES, "a file")
        is_archive = archives.is_archive(file, magic)
        if file.depth >= (deepest := limits.ARCHIVE_DEPTH if is_archive else limits.PART_DEPTH):
            kind = "Archives" if is_archive else "Attachments"
            raise Unreadable("too_deep", f"{kind} are nested more than {deepest} deep. Unpack the file first.")
        if is_archive:
            yield from archives.read(file, magic, read_file)
            return
        # Imported on demand: the libraries behind some formats take longer to load than most files take to read.
        for item in import_module(f"causal_etl.readers.{_format(file, magic)}").read(file):
            yield as_call(item, file.options) if isinstance(item, Document) else item
    except Unreadable as error:
        yield error.at("file")
    except (OSError, MemoryError, ImportError):
        raise  # the machine's fault, not the file's
    except Exception as error:  # parsers raise all sorts on broken input, and one file must not stop a batch
        yield Unreadable("reader_error", f"The file could not be parsed: {error!r}").at("file")


def _format(file: InputFile, magic: bytes) -> str:
    if magic.startswith(b"PK\x03\x04") and archives.is_word_file(file):
        return "authored.word"
    for signature, reader in _BY_BYTES.items():
        if re.match(signature, magic, re.S):
            return reader
    return _text_format(file)


def _text_format(file: InputFile) -> str:
    head = file.head.lstrip("\ufeff \t\n")
    if not head:
        raise Unreadable("empty", "The file is empty.")
    if _is_mail(head, file):
        return "mail.message"
    if len(re.findall(r"[\x00-\x08\x0e-\x1a\ufffd]", head)) > 10 + len(head) / 20:
        raise Unreadable("unsupported_format", "The file is in no known format. If it is text, set `encoding`.")
    for opening, reader in _BY_OPENING.items():
        if re.search(opening, head[:4000]):
            return reader
    if file.suffix in _OTHER_SUFFIXES or _OTHER_NOTATION.match(head):
        raise Unreadable(
            "unsupported_format", "YAML, SQL, TeX, subtitles and the like are not read. Save it as JSON, CSV or text."
        )
    if _is_labelled(head, file):
        return "labelled"
    if file.suffix in (".md", ".markdown") and not looks_like_filing(head):
        return "authored.markdown"
    if tag := _FIRST_TAG.match(head):
        return _markup_format(file, tag[1].lower())
    if file.suffix in (".json", ".jsonl", ".ndjson"):
        return "tables.json_records"
    if file.suffix in _DELIMITED or find_delimiter(head, file.options, least=2):
        return "tables.delimited"
    if file.suffix in (".htm", ".html") and _HTML_TAG.search(head):
        return _markup_format(file, "html")
    if file.suffix in (".pdf", ".xlsx", ".parquet", ".docx", ".zst", ".warc"):
        raise Unreadable("damaged", f"The file is named {file.suffix} but holds something else.")
    if database_of(head):
        return "exports.text"
    if "<PAGE>" in head or looks_like_filing(head):
        return "filings.standalone"
    if _MARKDOWN_OPENING.match(head):
        return "authored.markdown"
    if is_transcript(head):
        return "calls.text"
    return "tables.delimited" if is_bare_table(head) else "plain"


def _is_labelled(head: str, file: InputFile) -> bool:
    """A table, a transcript or an export may have such lines at its top too."""
    if not _LABELLED_OPENING.match(head) or file.suffix in _DELIMITED:
        return False
    return not (find_delimiter(head, file.options, least=2) or is_transcript(head) or database_of(head))


def _is_mail(head: str, file: InputFile) -> bool:
    headers = _MAIL_HEADERS.match(head)
    names = set(re.findall(r"^[\w-]+", headers[0].lower(), re.M)) if headers else set()
    if file.suffix == ".eml":
        return bool(names)
    return "from" in names and not names.isdisjoint(("subject", "message-id", "mime-version", "received"))


def _markup_format(file: InputFile, root: str) -> str:
    if reader := _BY_ROOT.get(root.rpartition(":")[2]):
        return reader
    if root != "html" and (wrapped := _WIRE_ITEM.search(file.head)):
        return _BY_ROOT[wrapped[1].lower()]
    if root in ("urlset", "sitemapindex"):
        raise Unreadable("not_a_feed", "This is a sitemap, not an RSS or Atom feed. Use the site's feed address.")
    not_html = Unreadable("unsupported_format", f"The file is XML with the root <{root}>, of a kind that is not read.")
    if root not in ("html", "span", "font", "b") and not _HTML_TAG.search(file.head):
        raise not_html
    if refusal := _ERROR_PAGE.search(file.head):
        raise Unreadable("error_page", f"This is a server's error page, not a document: {refusal[1].strip()}")
    if "<ix:" in file.head or "/Archives/edgar/" in file.name:
        return "filings.standalone"
    words = _without_tags(file.head)
    if any(sign.search(file.head) for sign in _FACTIVA_PAGE) or database_of(words):
        return "exports.html"
    if file.suffix in (".xls", ".xlsx") and root != "workbook":
        return "tables.html_table"
    if looks_like_filing(words):
        return "filings.standalone"
    if root != "html" and not _is_html_fragment(file.head):
        raise not_html
    return "tables.html_table" if _is_table(file) else "pages.page"


def _is_table(file: InputFile) -> bool:
    if "<table" not in file.head.lower():
        return False
    from causal_etl.readers.tables.html_table import is_table_of_articles  # it loads lxml

    return is_table_of_articles(file.head, file.options)


def _is_html_fragment(head: str) -> bool:
    """Wire formats borrow <p> and <body> from HTML, and have tags of their own around them."""
    from lxml.html.defs import tags  # loads only for a file that is then parsed with it

    used = set(re.findall(r"</([a-z][\w.]*)>", re.sub(r"(?s)<(script|svg)\b.*?</\1>", "", head.lower())))
    return len(used - tags - {"main", "picture"}) <= len(used) / 10


def _without_tags(html: str) -> str:
    html = re.sub(r"(?i)<(script|style|title|svg)\b(?:[^<]++|<(?!/\1>))*+(?:</\1>)?", "", html)
    return re.sub(r"<[^<>]*>|&#?\w+;", " ", re.sub(r"(?i)<(p|div|tr|br|h\d)\b", "\n<", html))
