"""The part of a model that can be swapped: something that scores passages."""

import importlib.util
from collections.abc import Iterable, Sequence
from typing import Protocol

from causal_models.errors import ModelError
from causal_models.inference.scores import Floats, QuantifiedScores, StatedScores


class Scorer(Protocol):
    """Every method keeps the order of `texts`."""

    def gate(self, texts: Sequence[str]) -> Floats:
        """[text, SCHEMES] logits, by the cheapest route."""

    def classes(self, texts: Sequence[str]) -> Floats:
        """[text, SCHEMES] logits, by the best route."""

    def stated(self, texts: Sequence[str]) -> Iterable[StatedScores[Floats]]: ...

    def quantified(self, texts: Sequence[str]) -> Iterable[QuantifiedScores[Floats]]: ...


def has_torch() -> bool:
    return all(importlib.util.find_spec(name) for name in ("torch", "transformers", "peft", "onnx"))


def require_torch(purpose: str) -> None:
    if not has_torch():
        raise ModelError(
            f"{purpose} needs the torch extra. In the checkout: `uv sync --extra torch` or `pip install '.[torch]'`."
        )
