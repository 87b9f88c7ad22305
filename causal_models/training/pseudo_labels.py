"""A teacher's probabilities as targets for a student."""

import hashlib
import json
import logging
import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save

from causal_models.data.corpora import keep
from causal_models.data.examples import fingerprint
from causal_models.data.fincausal import articles, leaks_dev
from causal_models.errors import ModelError
from causal_models.inference.model import Model
from causal_models.inference.scorer import Scorer
from causal_models.inference.scores import (
    SCHEMES,
    StatedScores,
    sigmoid,
)
from causal_models.inference.segmenting import sentences
from causal_models.nn.stated import teachers_targets
from causal_models.nn.targets import Targets
from causal_models.relations import Labels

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


def pseudo_labels(teacher: Model, texts: Sequence[str], labels: Labels, folder: Path) -> Iterator[Targets]:
    """Its stated relations. They are kept in `folder` as they are made, since it is slow and a run may be cut short."""
    if json.dumps(teacher.folder.manifest.labels) != json.dumps(labels):
        raise ModelError(f"{teacher.version} cannot teach this network: their attributes have different values.")
    for start in range(0, len(texts), _SENTENCES_PER_FILE):
        part = texts[start : start + _SENTENCES_PER_FILE]
        path = folder / f"{hashlib.sha256(json.dumps([teacher.version, part]).encode()).hexdigest()}.safetensors"
        if not path.exists():
            arrays = {
                f"{row}/{name}": array
                for row, scores in enumerate(teacher.scorer.stated(part))
                for name, array in teachers_targets(scores, labels)._asdict().items()
            }
            keep(path, save(arrays))
            logger.info("The teacher has labelled %d of %d sentences", start + len(part), len(texts))
        arrays = load_file(path)
        for row, text in enumerate(part):
            stated = StatedScores(*(arrays[f"{row}/{name}"] for name in StatedScores._fields))
            classes = np.full(len(SCHEMES), np.nan, dtype=np.float32)
            classes[SCHEMES.index("stated")] = 1 - np.prod(1 - stated.anchors)
            yield Targets(text, classes, stated)


def pseudo_classes(teacher: Model, texts: Sequence[str]) -> Iterator[Targets]:
    """What a retrained classifier has to teach."""
    return map(Targets, texts, sigmoid(teacher.scorer.classes(texts))) if texts else iter(())
