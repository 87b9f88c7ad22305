"""What a network should output for a passage, as probabilities, whether they come from labels or from a teacher."""

from typing import NamedTuple

import numpy as np

from causal_models.data.examples import Example
from causal_models.inference.scores import SCHEMES, Floats, QuantifiedScores, StatedScores
from causal_models.inference.segmenting import words
from causal_models.nn import quantified, stated
from causal_models.nn.stated import LIKELY
from causal_models.relations import ATTRIBUTES, Labels


class Targets(NamedTuple):
    text: str
    classes: Floats  # [SCHEMES], NaN where unknown
    stated: StatedScores[Floats] | None = None
    quantified: QuantifiedScores[Floats] | None = None

    @property
    def is_positive(self) -> bool:
        return bool((self.classes > LIKELY).any() or (self.quantified and self.quantified.present[0] > LIKELY))


def from_labels(example: Example, labels: Labels = ATTRIBUTES) -> Targets:
    units = words(example.text)
    return Targets(
        example.text,
        np.array([example.classes.get(scheme, np.nan) for scheme in SCHEMES], dtype=np.float32),
        None if example.stated is None else stated.labelled_targets(units, example.stated, labels),
        None if example.quantified is None else quantified.labelled_targets(units, example.quantified),
    )
