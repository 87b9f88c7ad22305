"""Answers in the shared tasks' terms: is a passage causal, and, told how many relations it has, what are they?"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle, islice

from causal_models.decoding import decode_quantified
from causal_models.encoding import MAX_WORDS
from causal_models.errors import ModelError
from causal_models.links import Link
from causal_models.model import Model
from causal_models.rules import apply_rules
from causal_models.scores import SCHEMES, Floats, sigmoid
from causal_models.segmenting import words


def causal_scores(model: Model, scheme: str, texts: Sequence[str]) -> Floats:
    _check_lengths(texts)
    return sigmoid(model.scorer.classes(texts)[:, SCHEMES.index(scheme)])


def is_causal(model: Model, scheme: str, texts: Sequence[str]) -> list[bool]:
    return (causal_scores(model, scheme, texts) >= model.decisions.threshold(scheme)).tolist()


def counted_spans(model: Model, texts: Sequence[str]) -> Iterator[tuple[str, str]]:
    """A cause and an effect for each text. A passage is listed once for each of its relations."""
    _check_lengths(texts)
    counts = Counter(texts)
    answers = {}
    for text, scores in zip(counts, model.scorer.quantified(list(counts)), strict=True):
        links = apply_rules(text, decode_quantified(text, scores)[: counts[text]], model.decisions.rules)
        answers[text] = iter(exactly(counts[text], text, links))
    return (next(answers[text]) for text in texts)


def exactly(count: int, text: str, links: Sequence[Link]) -> list[tuple[str, str]]:
    """The task wants an answer in every row, even where rules merged two links."""
    return list(islice(cycle([(link.cause.of(text), link.effect.of(text)) for link in links] or [("", "")]), count))


def _check_lengths(texts: Sequence[str]) -> None:
    for number, text in enumerate(texts, 1):
        if not 0 < len(words(text)) <= MAX_WORDS:
            raise ModelError(
                f"Passage {number} must have from 1 to {MAX_WORDS} words and marks. `extract` takes any text."
            )
