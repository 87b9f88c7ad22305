"""Which column holds what, going by the names that vendors and people give them."""

import csv
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from causal_etl.readers.limits import Unreadable
from causal_etl.readers.options import ReadOptions

HEADER_ROWS = 30  # how far down a table its header may be
_NO_SEPARATOR = "\x1f"  # for a single column, where a comma is only a comma

# Best first, in lower case and without punctuation.
_NAMES = {
    "id": "id uuid guid docid documentid identifier",
    "title": "title headline headlines headlinetext heading header subject",
    "text": "body bodytext fulltext maintext text content contents fullcontent article articles story transcript "
    "news contenttext bodyhtml contenthtml html sentence paragraph passage message",
    "summary": "summary description abstract teaser snippet leadparagraph lead excerpt shortdescription desc",
    "url": "url link permalink canonicalurl sourceurl href urls links uri",
    "published_at": "publishedat published publishedutc publisheddate publishedtime publishedon publishdate "
    "publishtime datepublished datepublish timepublished publicationdate publicationtime pubdate pubtime datetime "
    "timestamp date releasedate providerpublishtime displaytime postedat posted createdat created createdutc "
    "versioncreated seendate dates day time",
    "updated_at": "updatedat updated updatedutc modifiedat modified lastmodified lastupdated datemodified datemodify",
    "publisher": "publisher publishername sourcename source provider publication outlet sitename site sourceid "
    "sourcedomain domain",
    "tickers": "tickers ticker symbols symbol stocks stock stocksymbol tickersymbol relatedtickers related "
    "tickersentiment mentionedcompanies",
    "clock": "time publishtime publishedtime publicationtime",
}
_RANKS = {role: {name: rank for rank, name in enumerate(names.split())} for role, names in _NAMES.items()}
_WRAPPER = re.compile(r"^(_source|fields|attributes|content|data|article|document|meta|metadata)\.")
_LEAF = re.compile(r"\.(name|displayname|main|rendered|value|text|url|\$date|\$oid)$")
_DATA = re.compile(r"\d[-/:.]\d|( [^ ]+){4}")
_QUALIFIER = re.compile(r"^(article|news|story|post|web|item)|(utc|gmt)$")

Columns = dict[str, list[str]]  # each role's columns, best first


def match_columns(names: Iterable[str], options: ReadOptions) -> Columns:
    return _match(tuple(names), tuple(options.columns.items()))


def has_text(columns: Columns) -> bool:
    return bool(columns["title"] or columns["text"] or columns["summary"])


def require_mapped(names: Sequence[str], options: ReadOptions, only: str | None = None) -> None:
    """A misspelt mapping must not load every row without its text or date."""
    columns = match_columns(names, options)
    for role, name in options.columns.items():
        if name and not columns[role] and only in (None, role):
            raise Unreadable("missing_column", f"There is no column {name!r} for `{role}` (found: {_listed(names)}).")


def no_text_column(names: Iterable[str]) -> Unreadable:
    return Unreadable(
        "no_text_column",
        f"No column is named like a headline or a text (found: {_listed(names)}). "
        "Name it under `columns`, or with --column text=NAME.",
    )


def find_header(rows: Sequence[Sequence[str]], options: ReadOptions) -> tuple[float, int]:
    """How many roles the likeliest header names, and its index. A title or notes may come above it."""
    scores = [_score(row, options, is_first=not index) for index, row in enumerate(rows)]
    best = max(scores, default=0)
    return best, scores.index(best) if best else 0


def find_delimiter(head: str, options: ReadOptions, *, least: int = 1) -> str | None:
    """The separator under which some early row names the most roles, if it names at least `least`."""
    best, found = least - 0.1, None
    for delimiter in f"{_NO_SEPARATOR},\t;|":
        rows: list[list[str]] = []
        with suppress(csv.Error):
            rows.extend(islice(csv.reader(head.split("\n"), delimiter=delimiter, skipinitialspace=True), HEADER_ROWS))
        score, _ = find_header(rows, options)
        if score > best:
            best, found = score, delimiter
    return found


def _listed(names: Iterable[str]) -> str:
    return ", ".join(name[:40] for name in islice(filter(None, names), 20)) or "none"


def _score(row: Sequence[str], options: ReadOptions, *, is_first: bool) -> float:
    """Roles count, not cells, because data can look like names too: "Oil rose, News, Article"."""
    columns = match_columns((cell for cell in row if len(cell) < 80), options)
    named = len({names[0] for names in columns.values() if names}) if has_text(columns) else 0
    if named == 1 and not is_first and any(map(_DATA.search, row)) and not options.columns:
        return 0  # a headline or a date beside the category "News"
    return named + 0.5 if named and sum(map(bool, row)) > 1 else named  # a lone "News" is more likely a title


@lru_cache(maxsize=256)
def _match(names: tuple[str, ...], mapping: tuple[tuple[str, str], ...]) -> Columns:
    chosen = {role: [name for name in names if column and _key(name) == _key(column)] for role, column in mapping}
    taken = {name for found in chosen.values() for name in found}
    spellings = {name: _spellings(name) for name in names if name not in taken}
    columns = {}
    for role, ranks in _RANKS.items():
        ranked = [(ranks[key], name) for name, keys in spellings.items() for key in keys if key in ranks]
        columns[role] = list(dict.fromkeys(name for _, name in sorted(ranked, key=lambda pair: pair[0])))
    return columns | chosen


def _spellings(name: str) -> list[str]:
    """The names a column goes by: "Article Title", "fields.title" and "title.rendered" are all "title"."""
    name = re.sub(r"\(.*\)", "", name.lower())
    unwrapped = _WRAPPER.sub("", name)
    keys = [_key(path) for path in (name, unwrapped, _LEAF.sub("", unwrapped)) if "." not in path.strip(". ")]
    return keys + [_QUALIFIER.sub("", key) for key in keys]


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower()) or name
