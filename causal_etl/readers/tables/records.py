"""Turns the records of any table or JSON dump into documents."""

import re
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from datetime import time
from functools import partial
from hashlib import blake2b
from typing import Any, NamedTuple

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.articles import article, url_identity, web_address
from causal_etl.readers.dates import Dates
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.options import ReadOptions
from causal_etl.readers.tables.columns import Columns, has_text, match_columns, no_text_column, require_mapped
from causal_etl.readers.text import normalise, one_line

_BLANKS = {"", "-", "--", "—", "n/a", "#n/a", "na", "nan", "nat", "none", "null", "nil", "\\n", "unknown", "[removed]"}
_TICKERS_LIKE_BLANKS = {"NAN", "NAT"}  # not NA, which is how R writes a blank
_WITHHELD = "ONLY AVAILABLE IN "  # NewsData.io's stand-in for a field outside the plan
_CUT_SHORT = re.compile(r"(…|\.\.\.)? ?\[\+?\d+ chars\]$")  # NewsAPI and GNews send only the opening
_CLOCK_ONLY = re.compile(r"\d\d?:\d\d(:\d\d(\.\d+)?)? ?[A-Za-z. ]*([+-][\d:]+)?")
_MIDNIGHT = re.compile(r"[ T]00:00(:00(\.0+)?)?$")  # how pandas and databases export a day
_DEEPEST_COLUMN = 5
_MIN_RELEVANCE = 0.3  # Alpha Vantage lists every company that an article mentions in passing


class Record(NamedTuple):
    position: str
    fields: Mapping[str, Any]
    id_prefix: str = ""  # for a part of a file that has ids of its own


Records = Callable[[], Iterator[Record | Rejected]]


def flatten(fields: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested objects as dotted columns: {"source": {"name": ...}} becomes "source.name"."""
    flat = {}
    for name, value in fields.items():
        if isinstance(value, dict) and prefix.count(".") < _DEEPEST_COLUMN:
            flat.update(flatten(value, f"{prefix}{name}."))
        else:
            flat[f"{prefix}{name}"] = value
    return flat


def documents(records: Records, options: ReadOptions) -> Iterator[Document | Rejected]:
    """`records` is called again when a whole column is needed: to settle day-first, or to find shared links."""

    def rows() -> Iterator[_Row]:
        with suppress(Unreadable):  # the main pass reports it, after the records that come before it
            yield from (_Row(record, options) for record in records() if isinstance(record, Record))

    dates = Dates(options, lambda: (row.day() for row in rows()))
    counts_from = set() if options.ids_are_global else {0, 1}  # while the ids so far only count the rows
    with closing(_SharedLinks(rows)) as links:
        for number, record in enumerate(records(), start=1):
            if isinstance(record, Rejected):
                yield record
                continue
            row = _Row(record, options)
            try:
                document = row.document(number, dates)
            except Unreadable as error:
                yield error.at(record.position, " | ".join(_as_text(value)[:300] for value in record.fields.values()))
                continue
            counts_from = {first for first in counts_from if document.id == str(first + number - 1)}
            yield links.keep_apart(replace(document, numbered=True) if counts_from else document, row)


class _Row:
    def __init__(self, record: Record, options: ReadOptions) -> None:
        self.position, self.fields, self.id_prefix = record
        self.options = options
        self.columns: Columns = match_columns(self.fields, options)

    def first(self, role: str) -> Any:
        return next(self._values(role), None)

    def text(self, role: str) -> str:
        return _as_text(self.first(role))

    def day(self) -> object:
        return next((value for value in self._values("published_at") if not _is_clock(value)), None)

    def citation(self) -> tuple[str, str] | None:
        """The row's link and a hash of its headline. A row with an update time is a revision, and cites nothing."""
        if not (url := self._url()) or self.first("updated_at"):
            return None
        headline = one_line(self.text("title") or self.text("text") or self.text("summary"))
        return url_identity(url), blake2b(headline.encode(), digest_size=8).hexdigest()

    def document(self, number: int, dates: Dates) -> Document:
        if not has_text(self.columns):
            raise no_text_column(self.fields)
        if "text" in self.options.columns:  # JSON leaves out empty fields, so other roles may be absent
            require_mapped(list(self.fields), self.options, "text")
        given_id = re.sub(r"^(\d+)\.0$", r"\1", one_line(self.text("id")))  # as pandas writes a column with gaps
        updated = dates.read_or_none(self.first("updated_at"))
        published = self._published()
        return article(
            id=self.id_prefix + given_id if given_id else number,
            position=self.position,
            title=self.text("title"),
            body=self._body(),
            url=self._url(),
            global_id=given_id if self.options.ids_are_global else None,
            publisher=self.text("publisher") or self.options.publisher,
            published=partial(dates.read, published) if published else None,
            updated_at=updated.latest if updated else None,
            tickers=_tickers(self.first("tickers")),
        )

    def _values(self, role: str) -> Iterator[Any]:
        for name in self.columns[role]:
            value = self.fields[name]
            blank = len(text := str(value).strip()) < 10 and text.lower() in _BLANKS
            blank = blank and not (role == "tickers" and text in _TICKERS_LIKE_BLANKS)
            if not blank and value != [] and not text.startswith(_WITHHELD):
                yield value

    def _body(self) -> str:
        raw = self.text("text")
        limits.check_size(len(raw), limits.TEXT_BYTES, "one record")
        body = normalise(raw)
        cut = _CUT_SHORT.search(body, max(0, len(body) - 30))
        if body and not cut:
            return body
        summary = normalise(self.text("summary"))
        opening = body[: cut.start()] + "…" if cut else ""
        if summary[:50] == opening[:50]:
            return max(summary, opening, key=len)
        return f"{summary}\n{opening}".strip()

    def _url(self) -> str | None:
        candidates = (*self._values("url"), self.text("id"))
        return next(filter(None, (web_address(str(value)) for value in candidates)), None)

    def _published(self) -> object:
        """The date, joined with the time of day where that has a column of its own."""
        day, clock = self.day(), next(filter(_is_clock, self._values("clock")), None)
        bare_day = _MIDNIGHT.sub("", str(day))
        return f"{bare_day} {clock}" if day and clock and ":" not in bare_day else day or self.first("published_at")


class _SharedLinks:
    """Rows that cite one page under different headlines are different documents, not revisions of one."""

    def __init__(self, rows: Callable[[], Iterator[_Row]]) -> None:
        self._rows = rows
        self._cited: sqlite3.Connection | None = None

    def keep_apart(self, document: Document, row: _Row) -> Document:
        if document.global_id == document.id or not (citation := row.citation()):
            return document
        link, headline = citation
        self._cited = self._cited or self._survey()
        if self._cited.execute("SELECT 1 FROM cited WHERE link = ? AND headline != ?", citation).fetchone():
            return replace(document, global_id=f"{link}#{headline}")
        return document

    def close(self) -> None:
        if self._cited:
            self._cited.close()

    def _survey(self) -> sqlite3.Connection:
        """Of the whole file, so that the order of its rows does not matter. On disk, so that memory stays flat."""
        cited = sqlite3.connect("", check_same_thread=False)
        cited.execute("CREATE TABLE cited (link, headline, PRIMARY KEY (link, headline)) WITHOUT ROWID")
        cited.executemany("INSERT OR IGNORE INTO cited VALUES (?, ?)", filter(None, map(_Row.citation, self._rows())))
        return cited


def _is_clock(value: object) -> bool:
    return isinstance(value, time) or (isinstance(value, str) and bool(_CLOCK_ONLY.fullmatch(value.strip())))


def _as_text(value: object) -> str:
    if isinstance(value, list):
        return "\n\n".join(_as_text(part) for part in value)
    if isinstance(value, dict):
        return _as_text(value.get("text") or value.get("content") or value.get("name"))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def _tickers(value: object) -> list[str]:
    if isinstance(value, list):
        return [ticker for part in value for ticker in _tickers(part)]
    if isinstance(value, dict):
        relevance = str(value.get("relevance_score"))
        passing = re.fullmatch(r"0\.\d+", relevance) and float(relevance) < _MIN_RELEVANCE
        return [] if passing else _tickers(value.get("ticker") or value.get("symbol") or value.get("name"))
    parts = [part.strip(" '\"") for part in re.split(r"[,;|\[\]]", _as_text(value))]
    return [ticker for part in parts for ticker in (part.split() if part.isupper() and ":" not in part else [part])]
