"""A scorer that scores each passage once, for searches that decode the same passages many ways."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from causal_models.inference.model import Model
from causal_models.inference.scorer import Scorer
from causal_models.inference.scores import Floats, QuantifiedScores, StatedScores


def cached(model: Model) -> Model:
    return replace(model, scorer=CachedScorer(model.scorer))


class CachedScorer:
    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._known: dict[str, dict[str, Any]] = defaultdict(dict)

    def gate(self, texts: Sequence[str]) -> Floats:
        return np.array(self._recall("gate", texts))

    def classes(self, texts: Sequence[str]) -> Floats:
        return np.array(self._recall("classes", texts))

    def stated(self, texts: Sequence[str]) -> list[StatedScores[Floats]]:
        return self._recall("stated", texts)

    def quantified(self, texts: Sequence[str]) -> list[QuantifiedScores[Floats]]:
        return self._recall("quantified", texts)

    def _recall(self, method: str, texts: Sequence[str]) -> list[Any]:
        known = self._known[method]
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(zip(new, getattr(self._scorer, method)(new), strict=True))
        return [known[text] for text in texts]
