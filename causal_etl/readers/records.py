"""Turns the records of any table or JSON dump into documents."""

import re
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from datetime import date, time
from functools import partial
from hashlib import blake2b
from typing import Any, NamedTuple

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.articles import article, web_address
from causal_etl.readers.columns import Columns, has_text, match_columns, no_text_column, require_mapped
from causal_etl.readers.dates import Dates
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.options import ReadOptions
from causal_etl.readers.text import normalise, one_line

_BLANKS = {"", "-", "--", "—", "n/a", "#n/a", "na", "nan", "nat", "none", "null", "nil", "\\n", "unknown", "[removed]"}
_WITHHELD = "ONLY AVAILABLE IN "  # NewsData.io's stand-in for a field outside the plan
_CUT_SHORT = re.compile(r"(…|\.\.\.)? ?\[\+?\d+ chars\]$")  # NewsAPI and GNews send only the opening
_CLOCK_ONLY = re.compile(r"\d\d?:\d\d(:\d\d(\.\d+)?)? ?[A-Za-z. ]*([+-][\d:]+)?")
_DEEPEST_COLUMN = 5
_MIN_RELEVANCE = 0.3  # Alpha Vantage lists every company that an article mentions in passing


class Record(NamedTuple):
    position: str
    fields: Mapping[str, Any]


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
    """`records` is called a second time only if a whole column is needed to tell day-first from month-first."""

    def date_column() -> Iterator[object]:
        for record in records():
            if isinstance(record, Record):
                yield _Row(record, options).first("published_at")

    dates = Dates(options, date_column)
    with closing(_SharedLinks()) as links:
        for number, record in enumerate(records(), start=1):
            if isinstance(record, Rejected):
                yield record
                continue
            try:
                document = _Row(record, options).document(number, dates)
            except Unreadable as error:
                yield error.at(record.position, " | ".join(_as_text(value)[:300] for value in record.fields.values()))
            else:
                yield links.keep_apart(document)


class _Row:
    def __init__(self, record: Record, options: ReadOptions) -> None:
        self.position, self.fields = record
        self.options = options
        self.columns: Columns = match_columns(self.fields, options)

    def first(self, role: str) -> Any:
        return next(self._values(role), None)

    def text(self, role: str) -> str:
        return _as_text(self.first(role))

    def document(self, number: int, dates: Dates) -> Document:
        if not has_text(self.columns):
            raise no_text_column(self.fields)
        if "text" in self.options.columns:  # JSON leaves out empty fields, so other roles may be absent
            require_mapped(list(self.fields), self.options, "text")
        given_id = re.sub(r"^(\d+)\.0$", r"\1", one_line(self.text("id")))  # as pandas writes a column with gaps
        updated = dates.read_or_none(self.first("updated_at"))
        published = self._published()
        return article(
            id=given_id or number,
            position=self.position,
            title=self.text("title"),
            body=self._body(),
            url=next(filter(None, (web_address(str(value)) for value in self._values("url"))), web_address(given_id)),
            global_id=given_id if self.options.ids_are_global else None,
            publisher=self.text("publisher") or self.options.publisher,
            published=partial(dates.read, published) if published else None,
            updated_at=updated.at if updated else None,
            tickers=_tickers(self.first("tickers")),
        )

    def _values(self, role: str) -> Iterator[Any]:
        for name in self.columns[role]:
            value = self.fields[name]
            blank = len(text := str(value).strip()) < 10 and text.lower() in _BLANKS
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

    def _published(self) -> object:
        """The date, joined with the time of day where that has a column of its own."""
        day, clock = self.first("published_at"), self.first("clock")
        if isinstance(clock, time) or (isinstance(clock, str) and _CLOCK_ONLY.fullmatch(clock.strip())):
            if day is clock:
                return None
            if type(day) is date or ":" not in str(day):
                return f"{day} {clock}"
        return day


class _SharedLinks:
    """Rows that cite one page under different headlines are different documents, not revisions of one."""

    def __init__(self) -> None:
        self._seen = sqlite3.connect("", check_same_thread=False)  # a temporary file, so that memory stays flat
        self._seen.execute("CREATE TABLE seen (link BLOB PRIMARY KEY, headline BLOB) WITHOUT ROWID")

    def keep_apart(self, document: Document) -> Document:
        if not document.global_id or document.global_id == document.id or document.updated_at:
            return document
        link, headline = (
            blake2b(text.encode(), digest_size=8).digest()
            for text in (document.global_id, document.title or document.text)
        )
        if self._seen.execute("INSERT OR IGNORE INTO seen VALUES (?, ?)", (link, headline)).rowcount:
            return document
        if self._seen.execute("SELECT 1 FROM seen WHERE link = ? AND headline = ?", (link, headline)).fetchone():
            return document
        return replace(document, global_id=f"{document.global_id}#{headline.hex()}")

    def close(self) -> None:
        self._seen.close()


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
