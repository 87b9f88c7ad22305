"""Whether two documents are copies of one article. MinHash proposes pairs, and their texts decide."""

import hashlib
import re
import zlib
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache, cached_property
from typing import Any

from causal_etl.enrich.entities.vocabulary import OPENERS

_BANDS, _BAND_SIZE = 20, 4  # proposes 94% of pairs that are 0.6 alike, and 99.6% of those at 0.7
_LEAST_LIKENESS = 0.6  # Jaccard, over runs of three words
_SHORT_WORDS = 30  # below this one word changes the meaning, so only the same words will do
_SHORT_WINDOW = timedelta(hours=20)  # "Gold falls on firm dollar" is news again the next day
_EDITED_WINDOW = timedelta(days=7)
_UPDATED_FIGURES = 0.1  # the share of its figures that a rewrite may bring up to date

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_CREDITS = re.compile(
    r"^.{0,50}\([\w ]{2,25}\) ?[-–—]+|^By .{0,60}$|\b(?:[Rr]eporting|[Ee]diting|[Ww]riting) by .{0,120}", re.MULTILINE
)
_FIGURE, _NAME = "#", "@"


@dataclass(frozen=True)
class Article:
    text: str
    published_at: datetime | None = None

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
    def slots(self) -> dict[tuple[str, ...], set[str]]:
        """The figures and names, by the words around them: what a template would leave blank."""
        frame: list[str] = ["", ""]
        fillers: dict[int, set[str]] = defaultdict(set)
        for word in self.written:
            mark = _FIGURE if word[0].isdigit() else _NAME if word[0].isupper() else word
            if not mark == frame[-1] == _NAME:
                frame.append(mark)
            if mark in (_FIGURE, _NAME):
                fillers[len(frame) - 1].add(word.casefold())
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


def bands(article: Article) -> set[int]:
    """Hashes of which copies are all but sure to share one."""
    if article.is_short:
        return {band_of(" ".join(article.words).encode())}
    sketch = _empty_sketch().copy()
    sketch.update_batch([shingle.encode() for shingle in article.shingles])
    return {band_of(values.astype("<u4").tobytes()) for values in sketch.hashvalues.reshape(_BANDS, _BAND_SIZE)}


def band_of(content: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(content, digest_size=8).digest(), signed=True)


def close_in_time(first: datetime | None, second: datetime | None, window: timedelta = _EDITED_WINDOW) -> bool:
    return first is None or second is None or abs(first - second) <= window


def are_copies(first: Article, second: Article) -> bool:
    """Symmetric, and blind to every other document, so stories do not depend on the order of arrival."""
    if first.is_short or second.is_short:
        dated_alike = (first.published_at is None) == (second.published_at is None)
        together = dated_alike and close_in_time(first.published_at, second.published_at, _SHORT_WINDOW)
        return together and first.words == second.words
    if first.text == second.text:
        return True
    if not close_in_time(first.published_at, second.published_at):
        return False
    shared = len(first.shingles & second.shingles)
    likeness = shared / (len(first.shingles) + len(second.shingles) - shared)
    return likeness >= _LEAST_LIKENESS and not _fill_one_template(first, second)


def _fill_one_template(first: Article, second: Article) -> bool:
    """Whether the same places hold other figures, or names that the other text never uses."""
    only_ours, only_theirs = first.subjects.difference(second.words), second.subjects.difference(first.words)
    figures = swapped = 0
    for place in first.slots.keys() & second.slots.keys():
        ours, theirs = first.slots[place], second.slots[place]
        if place[2] == _FIGURE:
            figures += 1
            swapped += bool(ours - theirs and theirs - ours)
        elif ours & only_ours and theirs & only_theirs:
            return True
    return swapped > _UPDATED_FIGURES * figures


@cache
def _empty_sketch() -> Any:
    from datasketch import MinHash  # slow to import

    return MinHash(num_perm=_BANDS * _BAND_SIZE, seed=1, hashfunc=zlib.crc32, scheme="affine32")
