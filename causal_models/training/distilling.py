"""A teacher's probabilities as targets for a student."""

import logging
import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from causal_models.data.examples import fingerprint
from causal_models.data.fincausal import articles, leaks_dev
from causal_models.inference.scorer import Scorer
from causal_models.inference.scores import (
    ATTRIBUTE_COLUMNS,
    CHOICES,
    SCHEMES,
    Floats,
    StatedScores,
    log_softmax,
    sigmoid,
)
from causal_models.inference.segmenting import sentences
from causal_models.training.targets import LIKELY, Targets

_SENTENCES_TO_TEACH = 4096
_SENTENCES_PER_FILE = 1024
_WORTH_TEACHING = 0.25  # the student's own gate score, below which the teacher nearly always agrees

logger = logging.getLogger(__name__)


def sentences_to_teach(documents: Sequence[str], student: Scorer) -> list[str]:
    """Sentences that might hold a cause: those of `documents` first, then those of FinCausal's articles."""
    texts = [*_shuffled_sentences(documents), *_shuffled_sentences(article.text for article in articles("train"))]
    unique = {fingerprint(text): text for text in texts}
    fresh = [text for text in unique.values() if " " in text and not leaks_dev(text)]
    chosen: list[str] = []
    for start in range(0, len(fresh), _SENTENCES_PER_FILE):
        part = fresh[start : start + _SENTENCES_PER_FILE]
        scores = sigmoid(student.gate(part)[:, SCHEMES.index("stated")])
        chosen += [text for text, score in zip(part, scores, strict=True) if score >= _WORTH_TEACHING]
        if len(chosen) >= _SENTENCES_TO_TEACH:
            break
    return chosen[:_SENTENCES_TO_TEACH]


def _shuffled_sentences(documents: Iterable[str]) -> list[str]:
    """So that the limit does not fall on the last documents alone."""
    found = [span.of(text) for text in documents for span in sentences(text)]
    random.Random(0).shuffle(found)
    return found


def taught(teacher: Scorer, texts: Sequence[str], folder: Path) -> Iterator[Targets]:
    """Kept in `folder` as they are made, since the teacher is slow and a run may be cut short."""
    folder.mkdir(parents=True, exist_ok=True)
    for start in range(0, len(texts), _SENTENCES_PER_FILE):
        part = texts[start : start + _SENTENCES_PER_FILE]
        path = folder / f"{start}.safetensors"
        if not path.exists():
            arrays = {
                f"{row}/{name}": array
                for row, scores in enumerate(teacher.stated(part))
                for name, array in _probabilities(scores)._asdict().items()
            }
            save_file(arrays, path.with_suffix(".part"))
            path.with_suffix(".part").replace(path)
            logger.info("The teacher has labelled %d of %d sentences", start + len(part), len(texts))
        arrays = load_file(path)
        for row, text in enumerate(part):
            stated = StatedScores(*(arrays[f"{row}/{name}"] for name in StatedScores._fields))
            classes = np.full(len(SCHEMES), np.nan, dtype=np.float32)
            classes[SCHEMES.index("stated")] = 1 - np.prod(1 - stated.anchors)
            yield Targets(text, classes, stated)


def _probabilities(scores: StatedScores[Floats]) -> StatedScores[Floats]:
    anchors = sigmoid(scores.anchors)
    logits = scores.attributes[anchors > LIKELY]
    attributes = sigmoid(logits)
    for name in CHOICES:
        attributes[:, ATTRIBUTE_COLUMNS[name]] = np.exp(log_softmax(logits[:, ATTRIBUTE_COLUMNS[name]]))
    return StatedScores(anchors, np.exp(log_softmax(scores.pointers[anchors > LIKELY])), attributes)
