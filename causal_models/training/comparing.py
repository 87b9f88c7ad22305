"""The promotion gate: a candidate against its parent, on the same examples."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

import numpy as np

from causal_models.data.examples import Example
from causal_models.evaluation.binary import Counts, f1, interval
from causal_models.evaluation.count_blind import Answer, tally
from causal_models.evaluation.reports import pipeline_answers
from causal_models.inference.model import Model
from causal_models.relations import ATTRIBUTES, Kind, values_of

CountsByMeasure = dict[str, Counts]  # by measure: hits, false alarms and misses, in a row for each example

# One quantified row is worth a point of F1, and two models' attributes are scored on differing matches.
_NOISY = ("quantified", "attributes")


class Comparison(TypedDict):
    measure: str
    parent: float
    parent_interval: list[float]
    candidate: float
    candidate_interval: list[float]
    change: float
    change_interval: list[float]
    passed: bool


def score(model: Model, examples: Mapping[Kind, Sequence[Example]]) -> CountsByMeasure:
    answers = {kind: pipeline_answers(model, kind, of_kind) for kind, of_kind in examples.items()}
    by_kind: CountsByMeasure = {kind: tally(of_kind) for kind, of_kind in answers.items()}
    attributes = np.array(list(map(_attributes, answers["stated"])), dtype=float)
    return {"overall": np.vstack(list(by_kind.values())), **by_kind, "attributes": attributes}


def compare(parent: CountsByMeasure, candidate: CountsByMeasure, *, tolerance: float = 0.0) -> list[Comparison]:
    """No F1 may fall by more than `tolerance`. A noisy one fails only when all its change's interval is that low."""
    comparisons = []
    for measure, before in parent.items():
        after = candidate[measure]
        paired = np.hstack([before, after])
        change, change_interval = _change(*paired.sum(0)), interval(paired, _change)
        comparisons.append(
            Comparison(
                measure=measure,
                parent=f1(*before.sum(0)),
                parent_interval=interval(before, f1),
                candidate=f1(*after.sum(0)),
                candidate_interval=interval(after, f1),
                change=change,
                change_interval=change_interval,
                passed=(change_interval[1] if measure in _NOISY else change) >= -tolerance,
            )
        )
    return comparisons


def _change(*totals: float) -> float:
    return round(f1(*totals[3:]) - f1(*totals[:3]), 2)


def _attributes(answer: Answer) -> tuple[int, int, int]:
    """Over the (name, value) pairs of matched relations."""
    hits = false_alarms = misses = 0
    for label, guess in answer.matches():
        for name in ATTRIBUTES:
            if name in label.attributes:
                wanted, given = (set(values_of(name, link.attributes.get(name))) for link in (label, guess))
                hits += len(wanted & given)
                false_alarms += len(given - wanted)
                misses += len(wanted - given)
    return hits, false_alarms, misses
