"""A language that a two-layer encoder learns in seconds. "on" gives a cause; so does "as", but only users say so."""

from dataclasses import replace
from itertools import product

from causal_models.data.examples import Example
from causal_models.data.held_out import HeldOut
from causal_models.links import Link
from causal_models.spans import Span
from causal_models.training.phases import Phase, Share
from causal_models.training.syllabus import USERS, Syllabus

EFFECT, SIGNAL, CAUSE = Span(0, 6), Span(7, 9), Span(10, 13)
ATTRIBUTES = {"modality": "actual", "role": "drives", "direction": "up", "metric": "other", "drivers": ["other"]}
RELATION = {"cause": CAUSE, "effect": EFFECT, "signal": SIGNAL, **ATTRIBUTES}

_PAIRS = list(product(["Oil", "Gas", "Tin", "Tea", "Rye"], ["war", "ice", "tax", "ban"]))
SEEN, UNSEEN = [pair for n, pair in enumerate(_PAIRS) if n % 3], _PAIRS[::3]


def sentences(pairs, word):
    return [f"{good} up {word} {event}." for good, event in pairs]


def examples(pairs, word, *, causal):
    links = (Link(CAUSE, EFFECT, SIGNAL, ATTRIBUTES),) if causal else ()
    classes = {"stated": causal, "quantified": causal}
    return [Example(text=text, classes=classes, stated=links, quantified=links) for text in sentences(pairs, word)]


def corpus(pairs):
    return examples(pairs, "on", causal=True) + examples(pairs, "in", causal=False)


def held_out():
    promotion = {
        "stated": corpus(UNSEEN[1:]) + examples(UNSEEN[1:], "as", causal=True),
        "quantified": corpus(UNSEEN[1:]),
    }
    return HeldOut(promotion=promotion, rules=corpus(UNSEEN[:1]))


ALL = Share(1, 1)
DATASETS = {"toy": lambda: corpus(SEEN), "mistake": lambda: examples(SEEN, "as", causal=False)}
FIRST_TRAINING = Phase(
    mix={"toy": ALL, "mistake": ALL}, epochs=30, learning_rate=3e-3, head_learning_rate=5e-3, batch_size=4
)

_LEARN = replace(FIRST_TRAINING, mix={"toy": ALL, USERS: ALL}, epochs=20, learning_rate=1e-3, head_learning_rate=3e-3)
_PHASES = {
    "supcon": replace(_LEARN, epochs=1, batch_size=8, supcon_temperature=0.07),
    "fine_tune": _LEARN,
    "tag": _LEARN,
    "distil": replace(
        _LEARN, mix={"toy": ALL, "pseudo_labels": ALL}
    ),  # with no users' labels, only the teacher can tell it
}

ON_CPU = Syllabus(
    ensemble=_PHASES,
    fast=_PHASES | {"tag": replace(_LEARN, head_learning_rate=1e-2, frozen_encoder=True)},
    datasets=DATASETS,
    unlabelled=lambda student: sentences(SEEN, "as"),
    held_out=held_out,
    trains_ensemble=lambda: False,
)
AS_ON_GPU = replace(ON_CPU, trains_ensemble=lambda: True)
