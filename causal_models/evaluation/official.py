"""FinCausal's own span score: F1 over NLTK tokens tagged cause, effect or neither, weighted by support."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from nltk.tokenize import NLTKWordTokenizer
from sklearn.metrics import precision_recall_fscore_support

from causal_models.evaluation.binary import percent
from causal_models.inference.segmenting import sentences

Tags = tuple[str, ...]


class SpanRow(NamedTuple):
    text: str
    cause: str
    effect: str


@lru_cache(maxsize=4096)
def _tokens(text: str) -> list[str]:
    return [token for sentence in sentences(text) for token in NLTKWordTokenizer().tokenize(sentence.of(text))]


def _tags(row: SpanRow) -> Tags:
    tokens = _tokens(row.text)
    tags = ["-"] * len(tokens)
    for tag, span in (("C", row.cause), ("E", row.effect)):
        # A span that is not one stretch of the text counts only as far as its first break.
        start, _, size = SequenceMatcher(None, tokens, _tokens(span), autojunk=False).get_matching_blocks()[0]
        tags[start : start + size] = tag * size
    return tuple(tags)


def _agreement(labelled: Tags, predicted: Tags) -> int:
    return sum(wanted == given for wanted, given in zip(labelled, predicted, strict=True))


def _by_passage(rows: Iterable[SpanRow]) -> dict[str, list[Tags]]:
    passages = defaultdict(list)
    for row in rows:
        passages[row.text].append(_tags(row))
    return passages


def span_report(labelled: Sequence[SpanRow], predicted: Sequence[SpanRow]) -> dict[str, float]:
    """Each passage has as many predictions as labels. They are paired greedily, so their order does not matter."""
    guesses = _by_passage(predicted)
    pairs = []
    for text, labels in _by_passage(labelled).items():
        for label in labels:
            best = max(guesses[text], key=lambda guess: _agreement(label, guess))
            guesses[text].remove(best)
            pairs.append((label, best))
    wanted, given = ([tag for tags in side for tag in tags] for side in zip(*pairs, strict=True))
    precision, recall, f1, _ = precision_recall_fscore_support(wanted, given, average="weighted", zero_division=0)
    return {
        "f1": percent(f1, 1),
        "precision": percent(precision, 1),
        "recall": percent(recall, 1),
        "exact_match": percent(sum(label == guess for label, guess in pairs), len(pairs)),
    }
