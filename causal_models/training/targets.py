"""What a network should output for a passage, as probabilities, whether they come from labels or from a teacher."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from causal_models.data.examples import Example
from causal_models.inference.scores import (
    ATTRIBUTE_COLUMNS,
    ATTRIBUTE_WIDTH,
    ATTRIBUTES,
    BOUNDS,
    POINTERS,
    SCHEMES,
    SLOTS,
    TAGS,
    Floats,
    QuantifiedScores,
    StatedScores,
)
from causal_models.inference.segmenting import words
from causal_models.links import Link
from causal_models.spans import Span

LIKELY = 0.1  # an anchor less likely than this teaches nothing about spans


class Targets(NamedTuple):
    text: str
    classes: Floats  # [SCHEMES], NaN where unknown
    stated: StatedScores[Floats] | None = None  # with rows of pointers and attributes for `LIKELY` anchors only
    quantified: QuantifiedScores[Floats] | None = None

    @property
    def is_positive(self) -> bool:
        return bool((self.classes > LIKELY).any() or (self.quantified and self.quantified.present[0] > LIKELY))


def from_labels(example: Example) -> Targets:
    units = words(example.text)
    return Targets(
        example.text,
        np.array([example.classes.get(scheme, np.nan) for scheme in SCHEMES], dtype=np.float32),
        None if example.stated is None else _stated(units, example.stated),
        None if example.quantified is None else _quantified(units, example.quantified),
    )


def _zeros(*shape: int) -> Floats:
    return np.zeros(shape, dtype=np.float32)


def _first_and_last(units: Sequence[Span], span: Span) -> tuple[int, int]:
    first = bisect_right(units, span.start, key=lambda unit: unit.end)
    return first, bisect_left(units, span.end, key=lambda unit: unit.start) - 1


def _bounds(units: Sequence[Span], label: Link) -> tuple[int, ...]:
    return _first_and_last(units, label.cause) + _first_and_last(units, label.effect)


def _stated(units: Sequence[Span], labels: Sequence[Link]) -> StatedScores[Floats]:
    by_anchor: dict[int, tuple[Link, int]] = {}
    for label in labels:
        # With no signal, the first word of the later span stands in.
        later = max(label.spans).start
        anchor, signal_end = _first_and_last(units, label.signal or Span(later, later + 1))
        by_anchor.setdefault(anchor, (label, signal_end))
    count = len(by_anchor)
    targets = StatedScores(_zeros(len(units)), _zeros(count, len(POINTERS), len(units)), _zeros(count, ATTRIBUTE_WIDTH))
    for row, (anchor, (label, signal_end)) in enumerate(sorted(by_anchor.items())):
        targets.anchors[anchor] = 1
        targets.pointers[row, range(len(POINTERS)), [*_bounds(units, label), signal_end]] = 1
        for name, given in label.attributes.items():
            chosen = given if name == "drivers" else [given]
            targets.attributes[row, ATTRIBUTE_COLUMNS[name]] = [value in chosen for value in ATTRIBUTES[name]]
    return targets


def _quantified(units: Sequence[Span], labels: Sequence[Link]) -> QuantifiedScores[Floats]:
    length = len(units)
    targets = QuantifiedScores(_zeros(SLOTS), _zeros(SLOTS, length, len(TAGS)), _zeros(SLOTS, len(BOUNDS), length))
    for slot, label in enumerate(sorted(labels, key=lambda label: sorted(label.spans))[:SLOTS]):
        bounds = _bounds(units, label)
        tags = np.zeros(length, dtype=int)
        for role, (first, last) in (("cause", bounds[:2]), ("effect", bounds[2:])):
            tags[first : last + 1] = TAGS.index(f"I-{role}")
            tags[first] = TAGS.index(f"B-{role}")
        targets.present[slot] = 1
        targets.tags[slot, range(length), tags] = 1
        targets.bounds[slot, range(len(BOUNDS)), bounds] = 1
    return targets
