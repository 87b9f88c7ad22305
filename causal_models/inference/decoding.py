"""Scores over a passage's words become links. Pure functions, shared by every model."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from causal_models.inference.scores import (
    BOUNDS,
    Floats,
    QuantifiedScores,
    StatedScores,
    attribute_columns,
    log_softmax,
    sigmoid,
)
from causal_models.inference.segmenting import sentences, words
from causal_models.inference.viterbi import Role, best_pair
from causal_models.links import Link, distinct
from causal_models.relations import MANY_VALUED, Labels
from causal_models.spans import Span

_FAINTEST_ANCHOR = -2.5  # a logit
_SIGNAL_IN_SPAN = -3.0  # allowed, for relations with no signal, but only on good evidence
_TAG_WEIGHT = 0.25  # tags add up over a span's many words, and would drown its two ends
_CROSSING_SENTENCES = 10.0
_EDGE_MARKS = frozenset(",;:-–—.")


def decode_stated(text: str, scores: StatedScores[Floats], labels: Labels) -> list[Link]:
    """Every link with any support, best first."""
    anchors = np.flatnonzero(scores.anchors > _FAINTEST_ANCHOR)
    if not len(anchors) or len(scores.anchors) < 2:
        return []
    units = words(text)
    links = [_stated_link(text, units, scores, int(anchor), labels) for anchor in anchors]
    # Belief in one statement is often split, as between "partly" and "offset" for the start of its signal.
    pooled = [
        replace(
            link, score=min(1.0, sum(other.score for other in links if other is link or other.restates(link, text)))
        )
        for link in distinct(text, links)
    ]
    return [link for link in pooled if _has_words(text, link)]


def _stated_link(text: str, units: Sequence[Span], scores: StatedScores[Floats], anchor: int, labels: Labels) -> Link:
    cause_start, cause_end, effect_start, effect_end, signal_end = scores.pointers[anchor]
    inside = np.zeros_like(cause_start)
    inside[anchor] = _SIGNAL_IN_SPAN
    pair = best_pair(Role(cause_start, cause_end, inside), Role(effect_start, effect_end, inside))
    signal = None
    if not any(anchor in span for span in pair):
        limit = min((span.start for span in pair if span.start > anchor), default=len(units))
        signal = units[anchor].joined(units[anchor + int(signal_end[anchor:limit].argmax())])
    cause, effect = (_trimmed(text, units[span.start : span.stop]) for span in pair)
    return Link(
        cause,
        effect,
        signal,
        decode_attributes(scores.attributes[anchor], labels),
        score=float(sigmoid(scores.anchors[anchor])),
        span_score=_span_score(scores.pointers[anchor, : len(BOUNDS)], pair),
    )


def _span_score(bounds: Floats, pair: tuple[range, range]) -> float:
    edges = [edge for span in pair for edge in (span[0], span[-1])]
    return float(np.exp(log_softmax(bounds)[range(len(BOUNDS)), edges].sum()))


def _trimmed(text: str, units: Sequence[Span]) -> Span:
    kept = [unit for unit in units if unit.of(text) not in _EDGE_MARKS] or units
    return kept[0].joined(kept[-1])


def decode_attributes(logits: Floats, labels: Labels) -> dict[str, Any]:
    chosen: dict[str, Any] = {}
    for name, columns in attribute_columns(labels).items():
        best, *rest = np.argsort(-logits[columns])
        likely = (labels[name][index] for index in rest if logits[columns][index] > 0)
        chosen[name] = (labels[name][best], *likely) if name in MANY_VALUED else labels[name][best]
    return chosen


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
        links.append(Link(cause, effect, kind="quantified", score=float(score), span_score=_span_score(bounds, pair)))
    return [link for link in links if _has_words(text, link)]


def _has_words(text: str, link: Link) -> bool:
    return all(any(map(str.isalnum, span.of(text))) for span in link.spans)
