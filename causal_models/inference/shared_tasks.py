"""Answers in the shared tasks' terms: is a passage causal, and, told how many relations it has, what are they?"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle, islice

import numpy as np

from causal_models.inference.decoding import decode_quantified
from causal_models.inference.encoding import MAX_WORDS
from causal_models.inference.model import Model
from causal_models.inference.rules import apply_rules
from causal_models.inference.scores import MAX_PASSAGE_SENTENCES, SCHEMES, Floats, sigmoid
from causal_models.inference.segmenting import sentences, words
from causal_models.links import Link

_WORTH_TAGGING = 0.3


def causal_scores(model: Model, scheme: str, texts: Sequence[str]) -> Floats:
    """A passage is as causal as its most causal piece."""
    split = list(map(_pieces, texts))
    pieces = [piece for parts in split for piece in parts]
    scores = iter(_piece_scores(model, scheme, pieces) if pieces else ())
    return np.array([max(islice(scores, len(parts)), default=0) for parts in split], dtype=np.float32)


def _piece_scores(model: Model, scheme: str, pieces: Sequence[str]) -> Floats:
    """Taggers also learn which FinCausal passages hold a relation, so they get half the say on the likely ones."""
    scores = sigmoid(model.scorer.classes(pieces)[:, SCHEMES.index(scheme)])
    if scheme == "fincausal" and any(shape.tagger for shape in model.folder.manifest.networks.values()):
        likely = np.flatnonzero(scores > _WORTH_TAGGING).tolist()
        present = [sigmoid(tagged.present)[0] for tagged in model.scorer.quantified([pieces[row] for row in likely])]
        scores[likely] = (scores[likely] + present) / 2
    return scores


def is_causal(model: Model, scheme: str, texts: Sequence[str]) -> list[bool]:
    return (causal_scores(model, scheme, texts) >= model.decisions.threshold(scheme)).tolist()


def counted_spans(model: Model, texts: Sequence[str]) -> Iterator[tuple[str, str]]:
    """A cause and an effect for each text. A passage is listed once for each of its relations."""
    counts = Counter(texts)
    split = {text: _pieces(text) for text in counts}
    scores = iter(model.scorer.quantified([piece for parts in split.values() for piece in parts]))
    answers = {}
    for text, parts in split.items():
        read = [(piece, decode_quantified(piece, next(scores))[: counts[text]]) for piece in parts]
        piece, links = max(read, key=lambda one: sum(link.score for link in one[1]), default=(text, []))
        answers[text] = iter(exactly(counts[text], piece, apply_rules(piece, links, model.decisions.rules)))
    return (next(answers[text]) for text in texts)


def exactly(count: int, text: str, links: Sequence[Link]) -> list[tuple[str, str]]:
    """The task wants an answer in every row, even where rules merged two links."""
    return list(islice(cycle([(link.cause.of(text), link.effect.of(text)) for link in links] or [("", "")]), count))


def _pieces(text: str) -> list[str]:
    """The passage itself, or runs of its sentences if it is too long for an encoder."""
    if 0 < len(words(text)) <= MAX_WORDS:
        return [text]
    spans = sentences(text)
    runs = (spans[start : start + MAX_PASSAGE_SENTENCES] for start in range(0, len(spans), MAX_PASSAGE_SENTENCES))
    return [run[0].joined(run[-1]).of(text) for run in runs]
