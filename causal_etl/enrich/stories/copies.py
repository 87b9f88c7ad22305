"""Whether two documents are copies of one article. MinHash proposes pairs, and their texts decide."""

import hashlib
import re
import zlib
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache, cached_property
from itertools import pairwise
from typing import Any

from causal_etl.enrich.entities.vocabulary import OPENERS

_BANDS, _BAND_SIZE = 20, 4  # proposes 94% of pairs that are 0.6 alike, and 99.6% of those at 0.7
_LEAST_LIKENESS = 0.6  # Jaccard, over runs of three words
_SHORT_WORDS = 30  # below this one word changes the meaning, so only the same words will do
_SHORT_WINDOW = timedelta(hours=20)  # "Gold falls on firm dollar" is news again the next day
_EDITED_WINDOW = timedelta(days=7)
_UPDATED_FIGURES = 0.1  # the share of its figures that a rewrite may bring up to date
_UPDATE_SHARES = 0.35  # of the shorter text's runs, under one headline. A wire's story often triples as it is updated.
_NEW_HEADLINE_SHARES = 0.55
_HEADLINE_WORDS = 4  # a shorter one, such as "Market wrap", stands over many stories
_TEMPLATE_LIKENESS = 0.8  # with names and figures left out

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_CREDITS = re.compile(
    r"^.{0,50}\([\w ]{2,25}\) ?[-–—]+|^By .{0,60}$|\b(?:[Rr]eporting|[Ee]diting|[Ww]riting) by .{0,120}", re.MULTILINE
)
_UPDATE_MARK = re.compile(r"(?:(?:UPDATE|WRAPUP|CORRECTED|REFILE|RPT)(?: \d+)? ?[-:] ?)+")
# The end of a path, less any date after it: /2013/11/07/us-acme-results-idUSBRE9A61BV20131107
_WIRE_ID = re.compile(r"([^/?#]+)/(?:[^?#]*[-/_])?([A-Za-z\d]{8,}?)(?:(?:19|20)\d\d[01]\d[0-3]\d)?(?:\.html?)?")
_FIGURE, _NAME = "#", "@"


@dataclass(frozen=True)
class Article:
    text: str
    published_at: datetime | None = None
    by_day: bool = False  # only its date is known
    url: str | None = None

    @cached_property
    def headline(self) -> list[str]:
        line = self.text.partition("\n")[0]
        return words_of(line[mark.end() if (mark := _UPDATE_MARK.match(line)) else 0 : 300].casefold())

    @cached_property
    def written(self) -> list[str]:
        """The words, without the datelines and bylines that each outlet sets for itself."""
        return words_of(_CREDITS.sub(" ", self.text)) or [self.text]

    @cached_property
    def words(self) -> list[str]:
        return [word.casefold() for word in self.written]

    @cached_property
    def shingles(self) -> set[str]:
        return {" ".join(self.words[start : start + 3]) for start in range(len(self.words) - 2)}

    @cached_property
    def template(self) -> tuple[list[str], dict[int, set[str]]]:
        """The words with a blank for each figure and name, and what fills each blank."""
        frame: list[str] = ["", ""]
        fillers: dict[int, set[str]] = defaultdict(set)
        for word in self.written:
            mark = _FIGURE if word[0].isdigit() else _NAME if word[0].isupper() else word
            if not mark == frame[-1] == _NAME:
                frame.append(mark)
            if mark in (_FIGURE, _NAME):
                fillers[len(frame) - 1].add(word.casefold())
        return frame, fillers

    @cached_property
    def frame(self) -> set[tuple[str, str]]:
        return set(pairwise(self.template[0]))

    @cached_property
    def slots(self) -> dict[tuple[str, ...], set[str]]:
        """The figures and names, by the words around them."""
        frame, fillers = self.template
        slots: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for place, words in fillers.items():
            slots[tuple(frame[place - 2 : place + 3])] |= words
        return slots

    @cached_property
    def subjects(self) -> set[str]:
        """Words that could name what the article is about. A word found only in the headline could be an editor's."""
        headline, _, body = self.text.partition("\n")
        in_body = {word.casefold() for word in words_of(body or headline)}
        return {word for word in (*self.words[:1], *in_body) if word not in OPENERS}

    @property
    def is_short(self) -> bool:
        return len(self.words) < _SHORT_WORDS


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.replace("%", " percent"))


def wire_id(page: str | None) -> str | None:
    """The id in a page's address, which a wire keeps while the date and the words around it change."""
    match = _WIRE_ID.fullmatch(page or "")
    return f"{match[1]} {match[2]}" if match and not match[2].isalpha() and not match[2].isdigit() else None


def bands(article: Article) -> set[int]:
    """Hashes of which copies are all but sure to share one."""
    if article.is_short:
        return {band_of(" ".join(article.words).encode())}
    sketch = _empty_sketch().copy()
    sketch.update_batch([shingle.encode() for shingle in article.shingles])
    parts = [values.astype("<u4").tobytes() for values in sketch.hashvalues.reshape(_BANDS, _BAND_SIZE)]
    # The whole text and the headline find an article's copies among thousands that fill the same template.
    return {*map(band_of, parts), band_of(article.text.encode()), band_of("\n".join(article.headline).encode())}


def band_of(content: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(content, digest_size=8).digest(), signed=True)


def close_in_time(first: datetime | None, second: datetime | None, window: timedelta = _EDITED_WINDOW) -> bool:
    return first is None or second is None or abs(first - second) <= window


def are_copies(first: Article, second: Article) -> bool:
    """Symmetric, and blind to every other document."""
    if first.url and first.url == second.url and _are_one_page(first, second):
        return True
    if first.is_short or second.is_short:
        dated_alike = (first.published_at is None) == (second.published_at is None)
        return dated_alike and _on_one_day(first, second) and first.words == second.words
    if first.text == second.text:
        return True
    if not close_in_time(first.published_at, second.published_at):
        return False
    shared = len(first.shingles & second.shingles)
    if _is_update(first, second, shared / min(len(first.shingles), len(second.shingles))):
        return not (_jaccard(first.frame, second.frame) >= _TEMPLATE_LIKENESS and _swap_names(first, second))
    is_alike = shared >= _LEAST_LIKENESS * (len(first.shingles) + len(second.shingles) - shared)
    return is_alike and not _swap_names(first, second) and not _swap_figures(first, second)


def _on_one_day(first: Article, second: Article) -> bool:
    if first.published_at and second.published_at and (first.by_day or second.by_day):
        return first.published_at.astimezone(UTC).date() == second.published_at.astimezone(UTC).date()
    return close_in_time(first.published_at, second.published_at, _SHORT_WINDOW)


def _are_one_page(first: Article, second: Article) -> bool:
    """For two with one URL. Sources differ in how much of a page they give, and in the zone that they date it by."""
    if first.words == second.words:
        return close_in_time(first.published_at, second.published_at, timedelta(hours=36))
    return _on_one_day(first, second) and first.headline == second.headline


def _is_update(first: Article, second: Article, shares: float) -> bool:
    """A wire rewrites a story through the day, with new figures, under its id, its headline or a marked one."""
    if not (first.published_at and second.published_at and _on_one_day(first, second)):
        return False
    has_one_id = wire_id(first.url) and wire_id(first.url) == wire_id(second.url)
    if has_one_id or (first.headline == second.headline and len(first.headline) >= _HEADLINE_WORDS):
        return shares >= _UPDATE_SHARES
    return shares >= _NEW_HEADLINE_SHARES and any(_UPDATE_MARK.match(each.text) for each in (first, second))


def _swap_names(first: Article, second: Article) -> bool:
    """Whether one place holds, in each text, a name that the other never uses."""
    only_ours, only_theirs = first.subjects.difference(second.words), second.subjects.difference(first.words)
    places = (place for place in first.slots if place[2] == _NAME and place in second.slots)
    return any(first.slots[place] & only_ours and second.slots[place] & only_theirs for place in places)


def _swap_figures(first: Article, second: Article) -> bool:
    """Whether the same places hold other figures."""
    places = [place for place in first.slots if place[2] == _FIGURE and place in second.slots]
    pairs = ((first.slots[place], second.slots[place]) for place in places)
    return sum(bool(ours - theirs and theirs - ours) for ours, theirs in pairs) > _UPDATED_FIGURES * len(places)


def _jaccard(ours: set[tuple[str, str]], theirs: set[tuple[str, str]]) -> float:
    return len(ours & theirs) / len(ours | theirs)


@cache
def _empty_sketch() -> Any:
    from datasketch import MinHash  # slow to import

    return MinHash(num_perm=_BANDS * _BAND_SIZE, seed=1, hashfunc=zlib.crc32, scheme="affine32")
