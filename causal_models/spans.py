"""Stretches of text, and the one measure of how much two of them overlap."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

MATCHING_OVERLAP = 0.5

_WORD = re.compile(r"\S+")


class Span(NamedTuple):
    """Code points `start` up to, but not including, `end`."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def shifted(self, offset: int) -> "Span":
        return Span(self.start + offset, self.end + offset)

    def contains(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end

    def touches(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def joined(self, other: "Span") -> "Span":
        return Span(min(self.start, other.start), max(self.end, other.end))

    def among(self, units: Sequence["Span"]) -> tuple[int, int]:
        """The first and the last of these ordered spans, such as words or sentences, that it touches."""
        first = bisect_right(units, self.start, key=lambda unit: unit.end)
        return first, bisect_left(units, self.end, key=lambda unit: unit.start) - 1


def overlap(text: str, first: Span, second: Span) -> float:
    """The Dice score of two spans of `text`, over words."""
    if not first.touches(second):
        return 0.0
    shared = Span(max(first.start, second.start), min(first.end, second.end))
    shared_words, first_words, second_words = (len(_WORD.findall(text, *span)) for span in (shared, first, second))
    return 2 * shared_words / max(first_words + second_words, 1)


def pair_overlap(text: str, first: tuple[Span, Span], second: tuple[Span, Span]) -> float:
    """How far two (cause, effect) pairs agree. From `MATCHING_OVERLAP` up, they are the same statement."""
    return min(overlap(text, ours, theirs) for ours, theirs in zip(first, second, strict=True))
