from itertools import combinations_with_replacement, product

import numpy as np
import pytest

from causal_models.data.examples import Example
from causal_models.inference.decoding import decode_quantified, decode_stated
from causal_models.inference.scores import SLOTS, QuantifiedScores, StatedScores, logit
from causal_models.inference.segmenting import words
from causal_models.inference.viterbi import Role, best_pair
from causal_models.inference.voting import vote_quantified, vote_stated
from causal_models.links import Link
from causal_models.nn.targets import from_labels
from causal_models.relations import ATTRIBUTES as LABELS
from causal_models.spans import Span, overlap

ATTRIBUTE_WIDTH = sum(map(len, LABELS.values()))
TEXT = "Margin fell 2% due to freight costs, partly offset by prices."


def span(part):
    return Span(TEXT.index(part), TEXT.index(part) + len(part))


ATTRIBUTES = {"modality": "actual", "role": "drives", "direction": "down", "metric": "margin", "drivers": ("costs",)}
DRIVES = Link(span("freight costs"), span("Margin fell 2%"), span("due to"), ATTRIBUTES)
OFFSETS = Link(span("prices"), span("Margin fell 2%"), span("partly offset by"), ATTRIBUTES | {"role": "offsets"})


def certain_of(*links):
    targets = from_labels(Example(text=TEXT, stated=links)).stated
    length = len(targets.anchors)
    pointers, attributes = np.zeros((length, 5, length)), np.zeros((length, ATTRIBUTE_WIDTH))
    pointers[targets.anchors > 0], attributes[targets.anchors > 0] = targets.pointers, targets.attributes
    return StatedScores(*map(logit, (targets.anchors, pointers, attributes)))


def test_overlap_is_dice_over_words():
    assert overlap(TEXT, span("Margin fell 2%"), span("fell 2% due to freight")) == 2 * 2 / (3 + 5)
    assert overlap(TEXT, span("Margin"), span("fell")) == 0


@pytest.mark.parametrize("seed", range(20))
def test_viterbi_finds_what_trying_every_pair_finds(seed):
    rng = np.random.default_rng(seed)
    length = int(rng.integers(2, 8))
    roles = [Role(*rng.normal(size=(3, length))) for _ in range(2)]
    spans = [range(first, last + 1) for first, last in combinations_with_replacement(range(length), 2)]
    pairs = [pair for pair in product(spans, spans) if not set(pair[0]) & set(pair[1])]

    def score(pair):
        return sum(r.start[s[0]] + r.end[s[-1]] + r.inside[s].sum() for r, s in zip(roles, pair, strict=True))

    assert best_pair(*roles) == max(pairs, key=score)


def test_stated_labels_decode_to_themselves():
    found = decode_stated(TEXT, certain_of(DRIVES, OFFSETS), LABELS)
    assert [(link.spans, link.signal, link.attributes) for link in found] == [
        (link.spans, link.signal, link.attributes) for link in (DRIVES, OFFSETS)
    ]


def test_quantified_labels_decode_to_themselves():
    targets = from_labels(Example(text=TEXT, quantified=(OFFSETS, DRIVES))).quantified
    found = decode_quantified(TEXT, QuantifiedScores(*map(logit, targets)), 0.5)
    assert [link.spans for link in found] == [DRIVES.spans, OFFSETS.spans]


def test_the_majority_wins_even_if_it_marks_the_signal_differently():
    shorter_signal = Link(*OFFSETS.spans, span("offset by"), OFFSETS.attributes)
    vote = vote_stated([certain_of(OFFSETS), certain_of(shorter_signal), certain_of(DRIVES)])
    assert {link.spans: round(link.score, 2) for link in decode_stated(TEXT, vote, LABELS)} == {
        OFFSETS.spans: 0.67,
        DRIVES.spans: 0.33,
    }


@pytest.mark.parametrize("seed", range(20))
def test_a_vote_of_noise_still_gives_whole_words_and_no_overlap(seed):
    rng, units = np.random.default_rng(seed), words(TEXT)
    size = len(units)

    def members(kind, *shapes):
        return [kind(*(5 * rng.normal(size=shape) for shape in shapes)) for _ in range(3)]

    stated = vote_stated(members(StatedScores, size, (size, 5, size), (size, ATTRIBUTE_WIDTH)))
    quantified = vote_quantified(members(QuantifiedScores, SLOTS, (SLOTS, size, 5), (SLOTS, 4, size)))
    links = decode_stated(TEXT, stated, LABELS) + decode_quantified(TEXT, quantified)
    assert links
    for link in links:
        assert not link.cause.touches(link.effect)
        assert {part.start for part in link.spans} <= {unit.start for unit in units}
        assert {part.end for part in link.spans} <= {unit.end for unit in units}
