"""The ensemble's vote. Members vote with probabilities on the same words, and the result is decoded once.

So a vote can yield nothing that one member could not: no broken span, and no cause that overlaps its effect.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from causal_models.inference.scorer import Scorer
from causal_models.inference.scores import Floats, QuantifiedScores, StatedScores, log_softmax, logit, sigmoid


def vote_stated(members: Sequence[StatedScores[Floats]]) -> StatedScores[Floats]:
    anchors, pointers, attributes = map(np.stack, zip(*members, strict=True))
    say = _say(anchors)
    return StatedScores(_mean_logit(anchors), _mixture(pointers, say), (attributes * say[..., None]).sum(0))


def vote_quantified(members: Sequence[QuantifiedScores[Floats]]) -> QuantifiedScores[Floats]:
    present, tags, bounds = map(np.stack, zip(*members, strict=True))
    say = _say(present)
    return QuantifiedScores(_mean_logit(present), _mixture(tags, say), _mixture(bounds, say))


def _say(presence: Floats) -> Floats:
    """A member has a say in where a relation lies in so far as it believes there is one."""
    belief = sigmoid(presence) + np.float32(1e-6)
    return belief / belief.sum(0)


def _mean_logit(logits: Floats) -> Floats:
    return logit(sigmoid(logits).mean(0))


def _mixture(logits: Floats, say: Floats) -> Floats:
    return np.log((np.exp(log_softmax(logits)) * say[..., None, None]).sum(0) + 1e-12)


class Vote:
    """One scorer made of a classifier and several taggers."""

    def __init__(self, classifier: Scorer, taggers: Sequence[Scorer]) -> None:
        self.classifier, self.taggers = classifier, taggers

    def gate(self, texts: Sequence[str]) -> Floats:
        return self.classifier.gate(texts)

    def classes(self, texts: Sequence[str]) -> Floats:
        return self.classifier.classes(texts)

    def stated(self, texts: Sequence[str]) -> Iterator[StatedScores[Floats]]:
        return map(vote_stated, zip(*(tagger.stated(texts) for tagger in self.taggers), strict=True))

    def quantified(self, texts: Sequence[str]) -> Iterator[QuantifiedScores[Floats]]:
        return map(vote_quantified, zip(*(tagger.quantified(texts) for tagger in self.taggers), strict=True))
