"""A text file as one article, or as the articles or the headlines that it lists."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import timedelta

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.articles import article
from causal_etl.readers.dates.datelines import DATE, printed_date
from causal_etl.readers.file import InputFile
from causal_etl.readers.filings.releases import as_release
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.publishers import has_wire_credit
from causal_etl.readers.tables.columns import has_text, match_columns
from causal_etl.readers.tables.records import Record, documents
from causal_etl.readers.text import normalise
from causal_etl.readers.text.digests import is_headline, is_list_of_headlines, openings_below_rules, split_at
from causal_etl.readers.text.unwrap import BULLET

_LABEL = re.compile(r"((news|press|media|for immediate) release|exhibit 99\S*):?", re.I)
_DATED_HEADLINE = re.compile(
    rf"\[?(?P<date>(?:\d{{4}}-\d\d-\d\d|{DATE}(?=\]| ?[-–—|:]|,? \d\d?:))"
    r"(?:(?:T|,? )\d\d?:\d\d(?::\d\d)?(?:Z|[+-]\d\d:?\d\d| ?[AP]M\b)?(?: (?-i:[ECMP][SD]?T|UTC|GMT)\b)?)?)"
    r"\]?(?: ?[-–—|:])? +(?P<title>.+)",
    re.I,
)
_TIMELINE = timedelta(days=31)  # a date this long before the first is an event that the article looks back on


def read(file: InputFile) -> Iterator[Document | Rejected]:
    limits.check_size(file.size, limits.TEXT_BYTES, "a text file")
    top = [" ".join(line.split()) for line in file.head.split("\n", 400)[:400] if line.strip()]
    if all(map(BULLET.match, top)):  # under a heading of its own, a list is one article's points
        top = list(map(_without_bullet, top))
    if is_list_of_headlines(top):
        return documents(lambda: _headlines(file), file)
    with file.open() as stream:
        return articles_in(normalise(stream.read().replace("\f", "\n\n")), file)


def articles_in(text: str, file: InputFile) -> Iterator[Document | Rejected]:
    """`text` is normalised."""
    parts = split_articles(text)
    for number, part in enumerate(parts, start=1):
        body, position = "\n".join(part), f"article {number}" if len(parts) > 1 else "file"
        try:
            document = article(
                id=number if len(parts) > 1 else file.basename,
                position=position,
                title=_headline(part),
                body=body,
                published=printed_date(body),
                url=file.url if len(parts) == 1 else None,
                publisher=file.options.publisher,
            )
        except Unreadable as error:
            yield error.at(position, body if len(parts) > 1 else "")
        else:
            yield as_release(document)


def numbered(items: Iterable[Document | Rejected]) -> Iterator[Document | Rejected]:
    """What was read from the pieces of one file, told apart by its place."""
    for number, item in enumerate(items, start=1):
        item = replace(item, position=f"article {number}")
        yield replace(item, id=f"#{number}", numbered=True) if isinstance(item, Document) else item


def split_articles(text: str) -> list[list[str]]:
    """The lines of each article. One starts at a headline that has a dateline under it, or a rule above it."""
    lines = text.split("\n")
    if any(has_wire_credit(line[:100]) for line in lines[:6]):
        return split_at(lines, [index for index, line in enumerate(lines) if has_wire_credit(line[:100])])
    if not (first := next(filter(None, (printed_date(line[:200]) for line in lines[:6])), None)):
        return split_at(lines, openings_below_rules(lines))
    days = (printed_date(line[:200]) for line in lines)
    return split_at(lines, [index for index, day in enumerate(days) if day and day.at > first.at - _TIMELINE])


def _headlines(file: InputFile) -> Iterator[Record]:
    for number, line in enumerate(file.lines(), start=1):
        if line.strip() and not (number == 1 and has_text(match_columns([line.strip()], file.options))):
            line = _without_bullet(line.strip())
            dated = _DATED_HEADLINE.match(line)
            yield Record(f"line {number}", dated.groupdict() if dated else {"title": line})


def _without_bullet(line: str) -> str:
    return line[bullet.end() :].lstrip() if (bullet := BULLET.match(line)) else line


def _headline(lines: list[str]) -> str | None:
    line = next((line for line in lines[:-1] if not _LABEL.fullmatch(line)), None)
    return line if line and is_headline(line) else None
