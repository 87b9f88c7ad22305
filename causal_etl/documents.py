"""What readers produce and every later stage consumes."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

Precision = Literal["time", "day"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Section:
    """A stretch of a document's text, from `start` to the next section."""

    start: int
    name: str | None
    heading: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Filing:
    """What an SEC filing says about itself."""

    form: str | None = None
    company: str | None = None
    cik: int | None = None
    sic: int | None = None
    period: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    """One article or filing. `text` is normalised, has one paragraph to a line, and opens with the headline."""

    id: str  # as in the file, else the record's position in it
    position: str  # where in the file, for people: "line 12"
    text: str
    numbered: bool = False  # `id` is only a row number, so it does not follow the record when the file changes
    global_id: str | None = None  # a URL, guid or accession number: identifies the document across files
    title: str | None = None
    url: str | None = None
    publisher: str | None = None
    published_at: datetime | None = None
    published_precision: Precision | None = None
    zone_assumed: bool = False  # its times were written with no zone, and are taken for UTC
    updated_at: datetime | None = None
    tickers: tuple[str, ...] = ()
    filing: Filing | None = None
    sections: tuple[Section, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Cancellation:
    """A provider's notice that the versions of an item issued so far are not to be used."""

    global_id: str
    at: datetime | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Rejected:
    """A record, or a whole file, that could not become a document."""

    position: str
    reason: str  # a short code to count by: "bad_json", "not_english"
    detail: str  # a sentence that names the cause
    excerpt: str = ""
    publisher: str | None = None  # with `url`, lets a purge find the record
    url: str | None = None
    content: str = ""  # all of a record that is longer than its excerpt, for a purge to search
    cancellation: Cancellation | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Unread:
    """A field or a part of a file that seems to matter, and that no document holds. The records themselves load."""

    field: str  # its name in the file: "analyst_note", "sheet Drafts"
    detail: str  # a sentence that names it, and says how to have it read


Record = Document | Rejected
