"""Scores for yes-or-no answers, with bootstrap intervals."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

Counts = NDArray[np.float64]

_RESAMPLES = 1000
_CALIBRATION_BINS = 10


def percent(part: float, whole: float) -> float:
    return round(float(100 * part / whole), 2) if whole else 0.0


def f1(hits: float, false_alarms: float, misses: float) -> float:
    return percent(2 * hits, 2 * hits + false_alarms + misses)


def interval(counts: Counts, statistic: Callable[..., float]) -> list[float]:
    """The 95% interval of a statistic of column totals, resampling the rows."""
    rng = np.random.default_rng(0)
    scores = [statistic(*counts[rng.integers(len(counts), size=len(counts))].sum(0)) for _ in range(_RESAMPLES)]
    return np.percentile(scores, [2.5, 97.5]).round(1).tolist()


def _mcc(hits: float, false_alarms: float, misses: float, passes: float) -> float:
    spread = (hits + false_alarms) * (hits + misses) * (passes + false_alarms) * (passes + misses)
    return percent(hits * passes - false_alarms * misses, spread**0.5)


def _weighted_f1(hits: float, false_alarms: float, misses: float, passes: float) -> float:
    causal, other = hits + misses, passes + false_alarms
    weighted = causal * f1(hits, false_alarms, misses) + other * f1(passes, misses, false_alarms)
    return round(float(weighted / (causal + other)), 2)


MEASURES: dict[str, Callable[[float, float, float, float], float]] = {
    "precision": lambda hits, false_alarms, misses, passes: percent(hits, hits + false_alarms),
    "recall": lambda hits, false_alarms, misses, passes: percent(hits, hits + misses),
    "f1": lambda hits, false_alarms, misses, passes: f1(hits, false_alarms, misses),
    "weighted_f1": _weighted_f1,
    "accuracy": lambda hits, false_alarms, misses, passes: percent(
        hits + passes, hits + false_alarms + misses + passes
    ),
    "mcc": _mcc,
}


def outcomes(truth: ArrayLike, answers: ArrayLike) -> Counts:
    """One row for each answer: a hit, a false alarm, a miss or a right pass."""
    causal, said = np.asarray(truth, dtype=bool), np.asarray(answers, dtype=bool)
    return np.stack([causal & said, ~causal & said, causal & ~said, ~causal & ~said], axis=1).astype(float)


def binary_report(truth: ArrayLike, answers: ArrayLike) -> dict[str, float | list[float]]:
    counts = outcomes(truth, answers)
    report: dict[str, float | list[float]] = {}
    for name, measure in MEASURES.items():
        report |= {name: measure(*counts.sum(0)), f"{name}_interval": interval(counts, measure)}
    return report


def calibration_error(confidence: ArrayLike, right: ArrayLike) -> float:
    """Expected calibration error, over bins of equal width."""
    claimed = np.asarray(confidence, dtype=float)
    bins = np.minimum(claimed * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    gaps = np.bincount(bins, weights=claimed - np.asarray(right, dtype=float))
    return round(float(np.abs(gaps).sum() / max(len(claimed), 1)), 3)
