"""How a model's scores become answers. These are chosen after training."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from causal_models.links import Link


@dataclass(frozen=True, slots=True, kw_only=True)
class Decisions:
    gates: Mapping[str, float] = field(default_factory=dict)  # by kind: the least score that reaches the extractors
    second_gates: Mapping[str, float] = field(default_factory=dict)  # the same, for the full-depth classifier
    thresholds: Mapping[str, float] = field(default_factory=dict)  # the least confidence, by kind or shared task
    calibration: Mapping[str, list[float]] = field(default_factory=dict)  # by kind: a weight for each of `evidence`
    rules: list[int] = field(default_factory=list)

    def threshold(self, name: str) -> float:
        return self.thresholds.get(name, 0.5)

    def confidence(self, link: Link) -> float:
        """The chance that a decoded link is right."""
        if link.kind not in self.calibration:
            return link.score
        return platt(self.calibration[link.kind], evidence(link.score, link.span_score))


def evidence(score: float, span_score: float) -> tuple[float, float, float]:
    return _log_odds(score), _log_odds(span_score), 1.0


def platt(weights: Sequence[float], features: Sequence[float]) -> float:
    return 1 / (1 + math.exp(-sum(weight * feature for weight, feature in zip(weights, features, strict=True))))


def _log_odds(score: float) -> float:
    return math.log((score + 1e-3) / (1 - score + 1e-3))
