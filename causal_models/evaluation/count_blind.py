"""Scores for a model that is told neither where relations are nor how many there are."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from causal_models.evaluation.binary import Counts, f1, interval, percent
from causal_models.links import Link
from causal_models.relations import ATTRIBUTES, MANY_VALUED
from causal_models.spans import MATCHING_OVERLAP, pair_overlap


class Answer(NamedTuple):
    text: str
    labelled: Sequence[Link]
    predicted: Sequence[Link]

    def matches(self) -> list[tuple[Link, Link]]:
        """(labelled, predicted) pairs, one to one, the closest first."""
        closeness = {
            (row, column): pair_overlap(self.text, label.spans, guess.spans)
            for row, label in enumerate(self.labelled)
            for column, guess in enumerate(self.predicted)
        }
        taken: dict[int, int] = {}
        for row, column in sorted(closeness, key=lambda pair: -closeness[pair]):
            if closeness[row, column] >= MATCHING_OVERLAP and row not in taken and column not in taken.values():
                taken[row] = column
        return [(self.labelled[row], self.predicted[column]) for row, column in taken.items()]

    def verdicts(self) -> list[tuple[float, bool]]:
        """Each predicted link's score, and whether it is right."""
        right = [guess for _, guess in self.matches()]
        return [(guess.score, guess in right) for guess in self.predicted]


def tally(answers: Iterable[Answer]) -> Counts:
    """One row for each answer: hits, false alarms and misses."""
    rows = [(hits := len(one.matches()), len(one.predicted) - hits, len(one.labelled) - hits) for one in answers]
    return np.array(rows, dtype=float).reshape(-1, 3)


def relation_report(answers: Sequence[Answer]) -> dict[str, Any]:
    counts = tally(answers)
    hits, false_alarms, misses = counts.sum(0)
    exact = sum(label.spans == guess.spans for answer in answers for label, guess in answer.matches())
    return {
        "f1": f1(hits, false_alarms, misses),
        "f1_interval": interval(counts, f1),
        "precision": percent(hits, hits + false_alarms),
        "recall": percent(hits, hits + misses),
        "exact_f1": percent(2 * exact, 2 * hits + false_alarms + misses),
    }


def attribute_report(answers: Sequence[Answer]) -> dict[str, float]:
    """Accuracy on matched relations, and micro F1 for the drivers."""
    pairs = [(label.attributes, guess.attributes) for answer in answers for label, guess in answer.matches()]
    report = {
        name: percent(sum(label.get(name) == guess[name] for label, guess in pairs), len(pairs))
        for name in ATTRIBUTES
        if name not in MANY_VALUED
    }
    drivers: Counter[str] = Counter()
    for label, guess in pairs:
        wanted, given = set(label.get("drivers", ())), set(guess["drivers"])
        drivers.update(hits=len(wanted & given), false_alarms=len(given - wanted), misses=len(wanted - given))
    return report | {"drivers": f1(drivers["hits"], drivers["false_alarms"], drivers["misses"])}
