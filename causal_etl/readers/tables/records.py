"""Turns the records of any table or JSON dump into documents."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from hashlib import blake2b
from typing import Any, NamedTuple

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.articles import url_identity
from causal_etl.readers.calls.turns import with_speakers, with_speech
from causal_etl.readers.dates import Dates
from causal_etl.readers.file import InputFile
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.options import ReadOptions
from causal_etl.readers.tables.fields import Fields
from causal_etl.readers.tables.leftovers import Leftovers
from causal_etl.readers.tables.values import as_text
from causal_etl.readers.text import one_line

_DEEPEST_COLUMN = 5


class Record(NamedTuple):
    position: str
    fields: Mapping[str, Any]
    id_prefix: str = ""  # for a part of a file that has ids of its own
    options: ReadOptions | None = None  # for a table with no header, whose content gave its mapping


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


def documents(records: Records, file: InputFile) -> Iterator[Document | Rejected]:
    """`records` is called again when a whole column is needed: to settle its dates, or to find shared links."""

    def fields_of(record: Record) -> Fields:
        return Fields(record.position, with_speech(record.fields), record.options or file.options)

    def rows() -> Iterator[Fields]:
        with suppress(Unreadable):  # the main pass reports it, after the records that come before it
            yield from (fields_of(record) for record in records() if isinstance(record, Record))

    dates = Dates(file.options, lambda: (row.day() for row in rows()))
    leftovers = Leftovers(file)
    counts_from = set() if file.options.ids_are_global else {0, 1}  # while the ids so far only count the rows
    with closing(_SharedLinks(rows)) as links:
        for number, record in enumerate(records(), start=1):
            if isinstance(record, Rejected):
                yield record
                continue
            row = fields_of(record)
            try:
                document = with_speakers(row.document(number, record.id_prefix, dates), record.fields, file.options)
            except Unreadable as error:
                yield error.at(record.position, " | ".join(map(as_text, record.fields.values())))
                continue
            leftovers.check(row, document)
            counts_from = {first for first in counts_from if document.id == str(first + number - 1)}
            yield links.keep_apart(replace(document, numbered=True) if counts_from else document, row)
    leftovers.finish()


class _SharedLinks:
    """Rows that cite one page under different headlines are different documents, not revisions of one."""

    def __init__(self, rows: Callable[[], Iterator[Fields]]) -> None:
        self._rows = rows
        self._cited: sqlite3.Connection | None = None

    def keep_apart(self, document: Document, row: Fields) -> Document:
        if document.global_id == document.id or not (citation := _citation(row)):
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
        cited.executemany("INSERT OR IGNORE INTO cited VALUES (?, ?)", filter(None, map(_citation, self._rows())))
        return cited


def _citation(row: Fields) -> tuple[str, str] | None:
    """The row's link and a hash of its headline. A row with an update time is a revision, and cites nothing."""
    if not (url := row.url()) or row.first("updated_at"):
        return None
    headline = one_line((row.text("title") or row.text("text") or row.text("summary"))[: limits.MB])
    return url_identity(url), blake2b(headline.encode(), digest_size=8).hexdigest()
