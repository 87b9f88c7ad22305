"""The part of a model that can be swapped: something that scores passages."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from causal_models.inference.scores import Floats, QuantifiedScores, StatedScores


class Scorer(Protocol):
    """Every method keeps the order of `texts`."""

    def gate(self, texts: Sequence[str]) -> Floats:
        """[text, SCHEMES] logits, by the cheapest route."""

    def classes(self, texts: Sequence[str]) -> Floats:
        """[text, SCHEMES] logits, by the best route."""

    def stated(self, texts: Sequence[str]) -> Iterable[StatedScores[Floats]]: ...

    def quantified(self, texts: Sequence[str]) -> Iterable[QuantifiedScores[Floats]]: ...
