"""A text file as one article, or as the articles or the headlines that it lists."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import timedelta
from itertools import chain, pairwise

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.articles import article
from causal_etl.readers.dates import Moment
from causal_etl.readers.dates.datelines import DATE, is_date_line, printed_date
from causal_etl.readers.file import InputFile
from causal_etl.readers.filings.releases import as_release
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.publishers import has_wire_credit
from causal_etl.readers.tables.columns import has_text, match_columns
from causal_etl.readers.tables.records import Record, documents
from causal_etl.readers.text import normalise
from causal_etl.readers.text.digests import (
    could_be_story,
    is_headline,
    is_list_of_headlines,
    openings_below_rules,
    split_at,
)
from causal_etl.readers.text.stories import between_marks, by_subject
from causal_etl.readers.text.unwrap import BULLET

_LABEL = re.compile(r"((news|press|media|for immediate) release|exhibit 99\S*):?", re.I)
_DATED_HEADLINE = re.compile(
    rf"\[?(?P<date>(?:\d{{4}}-\d\d-\d\d|{DATE}(?=\]| ?[-–—|:]|,? \d\d?:))"
    r"(?:(?:T|,? )\d\d?:\d\d(?::\d\d)?(?:Z|[+-]\d\d:?\d\d| ?[AP]M\b)?(?: (?-i:[ECMP][SD]?T|UTC|GMT)\b)?)?)"
    r"\]?(?: ?[-–—|:])? +(?P<title>.+)",
    re.I,
)
_HEADLINE_THEN_DATE = re.compile(rf"(?P<title>.+?) (?:[(\[]|[-–—|] )(?P<date>{DATE})[)\]]?", re.I)
_UNDERLINE = re.compile(r"^(\w[^\n]{0,200}[^\s.!?\"”])\n={5,}$", re.M)
# As the public archives of Reuters and Bloomberg have it: the headline, the author, the time and the address.
_DASHED_HEAD = re.compile(r"\s*--\s(?P<title>.*(?:\n(?!--).*)?)\n--.*\n-- (?P<date>.*\d.*)\n-- (?P<url>http\S+)\s")
_TIMELINE = timedelta(days=31)  # a date this long before the first is an event that the article looks back on


def read(file: InputFile) -> Iterator[Document | Rejected]:
    limits.check_size(file.size, limits.TEXT_BYTES, "a text file")
    top = [" ".join(line.split()) for line in file.head.split("\n", 400)[:400] if line.strip()]
    if all(map(BULLET.match, top)):  # under a heading of its own, a list is one article's points
        top = list(map(_without_bullet, top))
    is_log = len(top) > 1 and all(map(_DATED_HEADLINE.match, top))
    if is_log or is_list_of_headlines([line for line in top if not is_date_line(line)]):
        is_date_below = top[0].count(" ") > 1 and not is_date_line(top[0]) and all(map(is_date_line, top[1::2]))
        return documents(lambda: _headlines(file, is_date_below), file)
    with file.open() as stream:
        text = stream.read().replace("\f", "\n\n")
    if head := _DASHED_HEAD.match(text):
        record = Record("file", head.groupdict() | {"docid": file.basename, "body": text[head.end() :]})
        return documents(lambda: iter([record]), file)
    return articles_in(normalise(_UNDERLINE.sub(r"\1\n", text)), file)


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
    """The lines of each article."""
    return [part for piece in between_marks(text.split("\n")) for part in _split(piece)]


def _split(lines: list[str]) -> list[list[str]]:
    """An article starts at a headline with a dateline under it, a date or a rule above it, or a new subject."""
    if any(has_wire_credit(line[:100]) for line in lines[:6]):
        return split_at(lines, [index for index, line in enumerate(lines) if has_wire_credit(line[:100])])
    if not (first := next(filter(None, (printed_date(line[:200]) for line in lines[:6])), None)):
        parts = split_at(lines, openings_below_rules(lines))
        return parts if len(parts) > 1 else by_subject(lines)
    if _is_under_date(lines, 0):
        starts = [index for index in range(len(lines)) if _is_under_date(lines, index)]
        if len(starts) > 1:
            return [lines[start:end] for start, end in pairwise([*starts, len(lines)])]
    if len(parts := by_subject(lines)) > 1 and all(printed_date("\n".join(part[:4])) for part in parts):
        return [each for part in parts for each in _at_datelines(part, printed_date("\n".join(part[:4])) or first)]
    return _at_datelines(lines, first)


def _at_datelines(lines: list[str], first: Moment) -> list[list[str]]:
    days = (printed_date(line[:200]) for line in lines)
    return split_at(lines, [index for index, day in enumerate(days) if day and day.at > first.at - _TIMELINE])


def _is_under_date(lines: list[str], index: int) -> bool:
    """Whether a date stands here above a headline, and below the end of an article."""
    date, headline = [*lines[index : index + 2], ""][:2]
    is_story = is_date_line(date) and headline.count(" ") > 1 and is_headline(headline) and could_be_story(headline)
    return is_story and not (index and is_headline(lines[index - 1]) and any(map(str.isalnum, lines[index - 1])))


def _headlines(file: InputFile, is_date_below: bool) -> Iterator[Record]:
    """A date on a line of its own is that of the headlines under it, unless each has one below."""
    day: dict[str, str] = {}
    lines = ((number, line) for number, line in enumerate(file.lines(), start=1) if line.strip())
    for (number, line), (_, following) in pairwise(chain(lines, [(0, "")])):
        if is_date_below:
            day = {"date": following.strip()} if is_date_line(following.strip()) else {}
        if is_date_line(line.strip()):
            day = {"date": line.strip()}
        elif not (number == 1 and has_text(match_columns([line.strip()], file.options))):
            line = _without_bullet(line.strip())
            dated = _DATED_HEADLINE.match(line) or _HEADLINE_THEN_DATE.fullmatch(line)
            yield Record(f"line {number}", dated.groupdict() if dated else {"title": line} | day)


def _without_bullet(line: str) -> str:
    return line[bullet.end() :].lstrip() if (bullet := BULLET.match(line)) else line


def _headline(lines: list[str]) -> str | None:
    line = next((line for line in lines[:-1] if not (_LABEL.fullmatch(line) or is_date_line(line))), None)
    return line if line and is_headline(line) else None
