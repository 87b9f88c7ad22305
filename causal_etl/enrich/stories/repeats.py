"""Which statements in a story say again what an earlier copy said."""

from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from causal_etl.enrich.stories.copies import words_of

_LEAST_LIKENESS = 0.7  # Dice, over words. The spans lie in different texts, so positions cannot be compared.


class Said(NamedTuple):
    id: int
    extraction_id: int
    cause: str
    effect: str
    direction: str | None
    verdict: str | None


class _Wording(NamedTuple):
    cause: frozenset[str]
    effect: frozenset[str]
    direction: str | None
    verdict: str | None


def find_repeats(statements: Iterable[Said]) -> dict[int, int]:
    """Each repeat's id, with the id of the statement that first said it. Give the earliest copy's statements first."""
    repeats: dict[int, int] = {}
    earlier: dict[tuple[_Wording, int], None] = {}  # an ordered set
    for _, extraction in groupby(statements, key=attrgetter("extraction_id")):
        wordings = {
            said.id: _Wording(_words(said.cause), _words(said.effect), said.direction, said.verdict)
            for said in extraction
        }
        pairs = [
            (likeness, statement_id, original)
            for statement_id, wording in wordings.items()
            for other, original in earlier
            if (likeness := _likeness(wording, other)) >= _LEAST_LIKENESS
        ]
        taken = set()  # one to one, so a copy's extra line on Asia is not lost to the line on Europe
        for _, statement_id, original in sorted(pairs, key=lambda pair: -pair[0]):
            if statement_id not in repeats and original not in taken:
                repeats[statement_id] = original
                taken.add(original)
        earlier |= {(wording, repeats.get(id_, id_)): None for id_, wording in wordings.items()}
    return repeats


def _words(span: str) -> frozenset[str]:
    return frozenset(words_of(span.casefold())) - {"the", "a", "an"}


def _likeness(first: _Wording, second: _Wording) -> float:
    if first.verdict != second.verdict:
        return 0.0
    if first[:2] == second[:2]:
        return 1.0
    if {first.direction, second.direction} == {"up", "down"}:
        return 0.0
    return min(_dice(first.cause, second.cause), _dice(first.effect, second.effect))


def _dice(ours: frozenset[str], theirs: frozenset[str]) -> float:
    other_figures = all(any(word[0].isdigit() for word in extra) for extra in (ours - theirs, theirs - ours))
    return 0.0 if other_figures else 2 * len(ours & theirs) / max(len(ours) + len(theirs), 1)
