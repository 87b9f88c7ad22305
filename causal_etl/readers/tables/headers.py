"""Finds a table's header and separator, and what its columns hold when it has no header."""

import csv
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from statistics import mean

from causal_etl.readers.options import ReadOptions, Role
from causal_etl.readers.tables.columns import has_text, match_columns
from causal_etl.readers.tables.values import looks_like_date

HEADER_ROWS = 30  # how far down a table its header may be
NO_SEPARATOR = "\x1f"  # for a single column, where a comma is only a comma
FENCE = re.compile(r"```\w*")  # around a table that was copied from a chat or a README

_DATA = re.compile(r"\d[-/:.]\d|( [^ ]+){4}")
_WORDS = re.compile(r"[^\W\d_]{2}\S*\s\S+\s+\S")
_MOST = 0.8

Rows = Sequence[Sequence[str]]


def find_header(rows: Rows, options: ReadOptions) -> tuple[float, int]:
    """How many roles the likeliest header names, and its index. A title or notes may come above it."""
    scores = [_score(row, options, is_first=not index) for index, row in enumerate(rows)]
    best = max(scores, default=0)
    return best, scores.index(best) if best else 0


def find_delimiter(head: str, options: ReadOptions, *, least: int = 1) -> str | None:
    """The separator under which some early row names the most roles, if it names at least `least`."""
    best, found = least - 0.1, None
    for delimiter in f"{NO_SEPARATOR},\t;|":
        score, _ = find_header(_top(head, delimiter), options)
        if score > best:
            best, found = score, delimiter
    return found


def even_delimiter(head: str) -> str | None:
    """The separator that cuts nearly every early row into as many cells as the first."""
    for delimiter in "\t|;,":
        rows = list(filter(any, _top(head, delimiter)))
        rows = rows[first_full_row(rows) :]
        if not rows or sum(map(bool, rows[0])) < 2 or sum(len(row) == len(rows[0]) for row in rows) < _MOST * len(rows):
            continue
        only_punctuates = delimiter in ";," and not re.search(rf"{delimiter}(?!\s|\d{{3}}\b)", head[:2000])
        if not only_punctuates or len(rows) >= 5 or any(map(looks_like_date, rows[0])):
            return delimiter
    return None


def is_bare_table(head: str) -> bool:
    """Whether a text is rows with no header. Prose has commas too, so they count only beside a column of dates."""
    if not (delimiter := even_delimiter(head)):
        return False
    rows = list(filter(any, _top(head, delimiter)))
    if len(rows := rows[first_full_row(rows) :]) < 2:
        return False
    roles = roles_by_content(rows)
    if delimiter in "\t|":
        return bool(roles) or all(any(map(looks_like_date, row)) for row in rows)
    is_quoted = all(f'{delimiter}"' in line or f'"{delimiter}' in line for line in head.split("\n")[: len(rows)])
    return "published_at" in roles or (bool(roles) and is_quoted and not re.search(rf'"{delimiter} ', head[:2000]))


def first_full_row(rows: Rows) -> int:
    """The index of the first row below a title or notes, which fill one cell each."""
    filled = [sum(map(bool, row)) for row in rows]
    return next((index for index, count in enumerate(filled[:5]) if count > 1 and len(rows) - index > 1), 0)


def numbers_columns(options: ReadOptions) -> bool:
    """Whether the mapping gives columns by their numbers."""
    names = list(filter(None, options.columns.values()))
    return bool(names) and all(re.fullmatch(r"[1-9]\d?", name) for name in names)


def roles_by_content(rows: Rows) -> dict[Role, int]:
    """The index of each role's column. Empty unless the first row is data like the rest, and the text is clear."""
    columns = [[row[index] for row in rows if index < len(row) and row[index]] for index in range(len(rows[0]))]
    dates = [index for index, cells in enumerate(columns) if _mostly(cells, looks_like_date)]
    links = [index for index, cells in enumerate(columns) if _mostly(cells, lambda cell: cell.startswith("http"))]
    worded = [index for index, cells in enumerate(columns) if index not in dates and _mostly(cells, _WORDS.search)]
    if not worded or any(_is_labels(row) for row in rows[:3]):
        return {}
    if any(rows[0][index] and not looks_like_date(rows[0][index]) for index in dates):
        return {}
    roles: dict[Role, int] = {}
    lengths = {index: mean(map(len, columns[index])) for index in worded}
    *shorter, longest = sorted(worded, key=lengths.__getitem__)
    if not shorter:
        is_headline = lengths[longest] < 200 and not any(cell.endswith(".") for cell in columns[longest])
        roles["title" if is_headline else "text"] = longest
    elif len(shorter) == 1 and lengths[longest] > 1.5 * lengths[shorter[0]]:
        roles |= {"title": shorter[0], "text": longest}
    else:
        return {}
    if len(dates) == 1:
        roles["published_at"] = dates[0]
    if len(links) == 1:
        roles["url"] = links[0]
    return roles


def _is_labels(row: Sequence[str]) -> bool:
    return not any(_WORDS.search(cell) or looks_like_date(cell) for cell in row)


def _mostly(cells: Sequence[str], test: Callable[[str], object]) -> bool:
    return bool(cells) and sum(bool(test(cell)) for cell in cells) >= _MOST * len(cells)


def _top(head: str, delimiter: str) -> list[list[str]]:
    rows: list[list[str]] = []
    lines = (line for line in head.split("\n") if not FENCE.fullmatch(line))
    with suppress(csv.Error):
        rows.extend(islice(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), HEADER_ROWS))
    return rows


def _score(row: Sequence[str], options: ReadOptions, *, is_first: bool) -> float:
    """Roles count, not cells, because data can look like names too: "Oil rose, News, Article"."""
    columns = match_columns((cell for cell in row if len(cell) < 80), options)
    named = len({names[0] for names in columns.values() if names}) if has_text(columns) else 0
    if named == 1 and not options.columns and any(map(looks_like_date if is_first else _DATA.search, row)):
        return 0  # a headline or a date beside the category "News"
    return named + 0.5 if named and sum(map(bool, row)) > 1 else named  # a lone "News" is more likely a title
