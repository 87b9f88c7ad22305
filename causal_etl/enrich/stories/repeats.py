"""Which statements in a story say again what an earlier copy said."""

from collections import OrderedDict
from collections.abc import Iterable
from itertools import groupby, islice
from operator import attrgetter
from typing import NamedTuple

from causal_etl.enrich.stories.copies import words_of

_LEAST_LIKENESS = 0.7  # Dice, over words. The spans lie in different texts, so positions cannot be compared.
_REMEMBERED = 20  # wordings kept for each statement of a copy, so that a story of any size costs the same for each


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
    figures: frozenset[str]


def find_repeats(statements: Iterable[Said]) -> dict[int, int]:
    """Each repeat's id, with the id of the statement that first said it. Give the earliest copy's statements first."""
    repeats: dict[int, int] = {}
    first_said: dict[_Wording, int] = {}
    earlier: OrderedDict[tuple[_Wording, int], None] = OrderedDict()  # the most recently said last
    for _, extraction in groupby(statements, key=attrgetter("extraction_id")):
        wordings = {said.id: _wording(said) for said in extraction}
        recent = list(islice(reversed(earlier), _REMEMBERED * (len(wordings) + 1)))[::-1]
        pairs = [(1.0, id_, first_said[wording]) for id_, wording in wordings.items() if wording in first_said]
        pairs += [
            (likeness, statement_id, original)
            for statement_id, wording in wordings.items()
            for other, original in recent
            if (likeness := _likeness(wording, other)) >= _LEAST_LIKENESS
        ]
        taken = set()  # one to one, so a copy's extra line on Asia is not lost to the line on Europe
        for _, statement_id, original in sorted(pairs, key=lambda pair: -pair[0]):
            if statement_id not in repeats and original not in taken:
                repeats[statement_id] = original
                taken.add(original)
        for id_, wording in wordings.items():
            said = wording, repeats.get(id_, id_)
            first_said.setdefault(*said)
            earlier[said] = None
            earlier.move_to_end(said)
    return repeats


def _wording(said: Said) -> _Wording:
    cause, effect = _words(said.cause), _words(said.effect)
    figures = frozenset(word for word in cause | effect if word[0].isdigit())
    return _Wording(cause, effect, said.direction, said.verdict, figures)


def _words(span: str) -> frozenset[str]:
    return frozenset(words_of(span.casefold())) - {"the", "a", "an"}


def _likeness(first: _Wording, second: _Wording) -> float:
    if not (first.figures <= second.figures or second.figures <= first.figures) or first.verdict != second.verdict:
        return 0.0
    if first[:2] == second[:2]:
        return 1.0
    if {first.direction, second.direction} == {"up", "down"}:
        return 0.0
    return min(_dice(first.cause, second.cause), _dice(first.effect, second.effect))


def _dice(ours: frozenset[str], theirs: frozenset[str]) -> float:
    return 2 * len(ours & theirs) / max(len(ours) + len(theirs), 1)
