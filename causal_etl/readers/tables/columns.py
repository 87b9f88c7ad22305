"""Which column holds what, going by the names that vendors and people give them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC
from functools import lru_cache
from itertools import islice

from causal_etl.readers.dates.zones import split_label
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.options import ReadOptions
from causal_etl.readers.word_lists import lists_beside

ENVELOPE = "envelope."  # before the name of a field that a record has from the JSON object around it

_LISTS = lists_beside(__file__)
_RANKS = {role: {name: rank for rank, name in enumerate(names.split())} for role, names in _LISTS["names"].items()}
_COMPOUNDS = {
    role: re.compile("(?:{1}|{0})*(?:{0})(?:{1})*".format(*("|".join(words[kind].split()) for kind in words)))
    for role, words in _LISTS["compounds"].items()
}
_TIMES = ("published_at", "updated_at", "clock")
_WRAPPER = re.compile(r"(_source|fields|attributes|content|data|article|document|meta|metadata|payload|node)\.")
_LEAF = r"main|basic|rendered|value|text|html|#text|__cdata|_|\$t|\$date|\$oid"
_OWN_LEAVES = {"url": "|url|@?href", "publisher": "|name|displayname|title|url", "tickers": "|name|symbol|ticker"}
_OWN_LEAVES |= dict.fromkeys(_TIMES, r"|date|_?seconds|\$date\.\$numberlong")
_QUALIFIER = re.compile(r"^(article|news|story|post|web|item)|(utc|gmt)$")
_LISTED = re.compile(r"^(company|stock|security|issuer|instrument|finance)\.(?=\w*(ticker|symbol))")
_LONGEST_NAME = 80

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
        f"No column is named like a headline or a text (found: {_listed(names)}). Name it under `columns`, or with "
        "--column text=NAME. If the table has no header, give the column's number, as in --column text=2.",
    )


def _listed(names: Iterable[str]) -> str:
    return ", ".join(name[:40] for name in islice(filter(None, names), 20)) or "none"


@lru_cache(maxsize=256)
def _match(names: tuple[str, ...], mapping: tuple[tuple[str, str], ...]) -> Columns:
    chosen = {role: [name for name in names if column and _key(name) == _key(column)] for role, column in mapping}
    taken = {name for found in chosen.values() for name in found}
    ranked = {name: _ranks(name) for name in names if name not in taken and len(name) < _LONGEST_NAME}
    columns = {
        role: sorted((name for name in ranked if role in ranked[name]), key=lambda name: ranked[name][role])
        for role in _RANKS
    }
    return columns | chosen


@lru_cache(maxsize=4096)
def _ranks(name: str) -> dict[str, float]:
    """The roles that a name may stand for, each with its place among that role's names."""
    unzoned, zone = split_label(name)
    in_utc = zone is not None and zone.utcoffset(None) == UTC.utcoffset(None)
    found: dict[str, float] = {}
    for role, ranks in _RANKS.items():
        keys = list(_spellings((unzoned or name) if role in _TIMES else name, role))
        places = [ranks[key] for known in keys for key in (known, _QUALIFIER.sub("", known)) if key in ranks]
        if not places and role in _COMPOUNDS and any(map(_COMPOUNDS[role].fullmatch, keys)):
            places = [len(ranks)]
        if places:
            found[role] = min(places) - (0.5 if in_utc else 0)
    if "title" in found:  # "Headline text"
        found.pop("text", None)
    return found


def _spellings(name: str, role: str) -> Iterator[str]:
    """The names a column goes by: "Title (en)", "data.fields.title" and "title.rendered" are all "title"."""
    path = re.sub(r"\(.*\)|\[.*\]", "", name.lower()).replace(ENVELOPE, "envelope")
    if role == "tickers":
        path = _LISTED.sub("", path)
    elif role == "zone":
        path = re.sub(r"^(date|published\w*)\.", "", path)  # as PHP writes a date
    while True:
        for spelling in (path, re.sub(rf"\.({_LEAF}{_OWN_LEAVES.get(role, '')})$", "", path)):
            if not re.search(r"\.\S", spelling.strip(". ")):
                yield _key(spelling)
        if not (wrapper := _WRAPPER.match(path)):
            return
        path = path[wrapper.end() :]


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower()) or name
