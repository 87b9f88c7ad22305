"""The layout of what networks output. Scores are logits over words, so any two encoders' scores line up."""

from itertools import accumulate
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from causal_models.relations import Labels

Floats = NDArray[np.float32]
Array = TypeVar("Array")

# The three corpora disagree on what is causal. "quantified" asks whether one sentence holds a FinCausal effect.
SCHEMES = ("cnc", "fincausal", "stated", "quantified")
BOUNDS = ("cause_start", "cause_end", "effect_start", "effect_end")
POINTERS = (*BOUNDS, "signal_end")
TAGS = ("O", "B-cause", "I-cause", "B-effect", "I-effect")
SLOTS = 3  # quantified relations in one passage
MAX_PASSAGE_SENTENCES = 3


class StatedScores(NamedTuple, Generic[Array]):
    """Each word may anchor a relation, as the first word of its signal, and then points at that relation's spans."""

    anchors: Array  # [word]
    pointers: Array  # [anchor, POINTERS, word]
    attributes: Array  # [anchor, each value of each attribute]


class QuantifiedScores(NamedTuple, Generic[Array]):
    """Each slot may hold a relation, and then tags its words."""

    present: Array  # [slot]
    tags: Array  # [slot, word, TAGS]
    bounds: Array  # [slot, BOUNDS, word]


def attribute_columns(labels: Labels) -> dict[str, slice]:
    ends = accumulate(map(len, labels.values()))
    return {name: slice(end - len(values), end) for (name, values), end in zip(labels.items(), ends, strict=True)}


def sigmoid(logits: Floats) -> Floats:
    return (1 + np.tanh(logits / 2)) / 2


def log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def logit(probabilities: Floats) -> Floats:
    clipped = np.clip(probabilities, 1e-6, 1 - 1e-6)
    return np.log(clipped / (1 - clipped))
