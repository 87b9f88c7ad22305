"""Scores over a passage's words become links. Pure functions, shared by every model."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from causal_models.inference.scores import (
    ATTRIBUTE_COLUMNS,
    CHOICES,
    Floats,
    QuantifiedScores,
    StatedScores,
    log_softmax,
    sigmoid,
)
from causal_models.inference.segmenting import sentences, words
from causal_models.inference.viterbi import Role, best_pair
from causal_models.links import Link, distinct
from causal_models.relations import DRIVERS
from causal_models.spans import Span

_FAINTEST_ANCHOR = -2.5  # a logit
_SIGNAL_IN_SPAN = -3.0  # allowed, for relations with no signal, but only on good evidence
_TAG_WEIGHT = 0.25  # tags add up over a span's many words, and would drown its two ends
_CROSSING_SENTENCES = 10.0
_EDGE_MARKS = frozenset(",;:-–—.")


def decode_stated(text: str, scores: StatedScores[Floats]) -> list[Link]:
    """Every link with any support, best first."""
    anchors = np.flatnonzero(scores.anchors > _FAINTEST_ANCHOR)
    if not len(anchors) or len(scores.anchors) < 2:
        return []
    units = words(text)
    links = [_stated_link(text, units, scores, int(anchor)) for anchor in anchors]
    # Belief in one statement is often split, as between "partly" and "offset" for the start of its signal.
    pooled = [
        replace(
            link, score=min(1.0, sum(other.score for other in links if other is link or other.restates(link, text)))
        )
        for link in distinct(text, links)
    ]
    return [link for link in pooled if _has_words(text, link)]


def _stated_link(text: str, units: Sequence[Span], scores: StatedScores[Floats], anchor: int) -> Link:
    cause_start, cause_end, effect_start, effect_end, signal_end = scores.pointers[anchor]
    inside = np.zeros_like(cause_start)
    inside[anchor] = _SIGNAL_IN_SPAN
    pair = best_pair(Role(cause_start, cause_end, inside), Role(effect_start, effect_end, inside))
    signal = None
    if not any(anchor in span for span in pair):
        limit = min((span.start for span in pair if span.start > anchor), default=len(units))
        signal = units[anchor].joined(units[anchor + int(signal_end[anchor:limit].argmax())])
    cause, effect = (_trimmed(text, units[span.start : span.stop]) for span in pair)
    return Link(cause, effect, signal, _attributes(scores.attributes[anchor]), float(sigmoid(scores.anchors[anchor])))


def _trimmed(text: str, units: Sequence[Span]) -> Span:
    kept = [unit for unit in units if unit.of(text) not in _EDGE_MARKS] or units
    return kept[0].joined(kept[-1])


def _attributes(logits: Floats) -> dict[str, Any]:
    chosen = {name: values[logits[ATTRIBUTE_COLUMNS[name]].argmax()] for name, values in CHOICES.items()}
    drivers = logits[ATTRIBUTE_COLUMNS["drivers"]]
    best, *rest = np.argsort(-drivers)
    return chosen | {"drivers": (DRIVERS[best], *(DRIVERS[index] for index in rest if drivers[index] > 0))}


def decode_quantified(text: str, scores: QuantifiedScores[Floats], least_score: float = 0.0) -> list[Link]:
    """A link for each slot that is likely enough, in slot order."""
    units = words(text)
    starts = {sentence.start for sentence in sentences(text)}
    # Paid on a sentence's first word by any span that holds it, and given back to the span that starts there.
    toll = _CROSSING_SENTENCES * np.array([unit.start in starts for unit in units], dtype=np.float32)
    links = []
    for score, tags, bounds in zip(sigmoid(scores.present), scores.tags, scores.bounds, strict=True):
        if score < least_score or len(units) < 2:
            continue
        outside, begin_cause, in_cause, begin_effect, in_effect = _TAG_WEIGHT * log_softmax(tags).T
        pair = best_pair(
            Role(bounds[0] + begin_cause - in_cause + toll, bounds[1], in_cause - outside - toll),
            Role(bounds[2] + begin_effect - in_effect + toll, bounds[3], in_effect - outside - toll),
        )
        cause, effect = (units[span[0]].joined(units[span[-1]]) for span in pair)
        links.append(Link(cause, effect, score=float(score)))
    return [link for link in links if _has_words(text, link)]


def _has_words(text: str, link: Link) -> bool:
    return all(any(map(str.isalnum, span.of(text))) for span in link.spans)
