"""What a document must be before the models see it."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from causal_etl.documents import Document, Filing
from causal_etl.pipeline.validation.suites import Outcome, Suite, between, holds

MAX_CHARACTERS = 100_000_000
EARLIEST_YEAR = 1800
DAYS_AHEAD = 2  # covers time zones, and an edition that is dated tomorrow

_LETTER = re.compile(r"[^\W\d_]")
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")

SUITE = Suite(
    "documents",
    (
        holds("has_words", "no_text", "The record has no words."),
        between("characters", None, MAX_CHARACTERS, "too_long", f"The text is over {MAX_CHARACTERS:,} characters."),
        holds("storable", "bad_characters", "A field holds a NUL or half of a surrogate pair."),
        between("year", EARLIEST_YEAR, None, "bad_date", f"The publication date is before {EARLIEST_YEAR}."),
        between("days_ahead", None, DAYS_AHEAD, "future_date", "The publication date is in the future."),
        holds("date_is_whole", "bad_date", "The publication date lacks its time zone or its precision."),
        between("cik", 0, 9_999_999_999, "bad_filing", "The CIK has more than ten digits."),
        between("sic", 0, 9999, "bad_filing", "The SIC code has more than four digits."),
        holds("id_is_unique", "duplicate_id", "An earlier record in this file has its id and dates, but other words."),
    ),
)


def check_documents(documents: Sequence[Document], id_is_unique: Sequence[bool]) -> Outcome:
    now = datetime.now(UTC)
    pairs = zip(documents, id_is_unique, strict=True)
    return SUITE.check([_measure(document, now) | {"id_is_unique": unique} for document, unique in pairs])


def _measure(document: Document, now: datetime) -> dict[str, Any]:
    filing, published = document.filing or Filing(), document.published_at
    fields = [document.text, document.id, document.position, document.global_id, document.title, document.url]
    fields += [document.publisher, *document.tickers, filing.form, filing.company, filing.period]
    fields += [label for section in document.sections for label in (section.name, section.heading)]
    zoned = published is not None and published.tzinfo is not None
    return {
        "has_words": bool(_LETTER.search(document.text)),
        "characters": len(document.text),
        "storable": not any(_UNSTORABLE.search(field) for field in fields if field),
        "year": published and published.year,
        "days_ahead": (published - now) / timedelta(days=1) if published and zoned else None,
        "date_is_whole": zoned == bool(published) == bool(document.published_precision),
        "cik": filing.cik and float(filing.cik),
        "sic": filing.sic and float(filing.sic),
    }
