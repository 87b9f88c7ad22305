"""Scores passages with the int8 ONNX graphs of a `fast` model."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from threading import Lock
from typing import TypeVar

import numpy as np
import onnxruntime
from cachetools import FIFOCache
from tokenizers import Tokenizer

from causal_models.inference.encoding import encode, sentence_count, whole_passages
from causal_models.inference.scores import SCHEMES, Floats, QuantifiedScores, StatedScores

Result = TypeVar("Result")

GRAPHS = ("lower", "upper", "stated", "quantified")
TOKENIZER = "tokenizer.json"

_PASSAGES_PER_JOB = 8
_KEPT_BYTES = 96 * 2**20
_KEPT_CLASSES = 8192
_MAY_COME_BACK = -3.0  # a gate's logit


class OnnxScorer:
    """Runs each passage alone, on one core. Nothing is padded, and int8 scales never depend on another passage."""

    def __init__(self, path: Path, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for every length
        options.log_severity_level = 3
        self._threads = threads
        self._tokenizer = whole_passages(Tokenizer.from_file(str(path / TOKENIZER)))
        # What one step works out for a sentence, the next would work out again.
        self._states: FIFOCache[str, Floats] = FIFOCache(_KEPT_BYTES, getsizeof=lambda states: states.nbytes)
        self._classes: FIFOCache[str, Floats] = FIFOCache(_KEPT_CLASSES)
        self._lock = Lock()
        self._graphs = {
            name: onnxruntime.InferenceSession(
                path / f"{name}.onnx",
                options,
                providers=["CPUExecutionProvider"],
                disabled_optimizers=["SkipLayerNormFusion"],  # slower than the two operators that it replaces
            )
            for name in GRAPHS
        }

    def gate(self, texts: Sequence[str]) -> Floats:
        def score(text: str) -> Floats:
            ids = encode(self._tokenizer, text, with_words=False).ids
            states, (logits,) = self._graphs["lower"].run(None, {"ids": ids[None]})
            if logits[SCHEMES.index("stated")] > _MAY_COME_BACK:
                with self._lock:
                    self._states[text] = states.copy()  # the runtime's own buffers are oversized
            return logits

        return np.array(list(self._each(score, texts)))

    def classes(self, texts: Sequence[str]) -> Floats:
        def score(text: str) -> Floats:
            with self._lock:
                known = self._classes.get(text)
            return self._encode(text)[1] if known is None else known

        return np.array(list(self._each(score, texts)))

    def stated(self, texts: Sequence[str]) -> Iterator[StatedScores[Floats]]:
        return self._each(lambda text: StatedScores(*self._head("stated", words=self._encode(text)[0])), texts)

    def quantified(self, texts: Sequence[str]) -> Iterator[QuantifiedScores[Floats]]:
        def score(text: str) -> QuantifiedScores[Floats]:
            count = np.array([sentence_count(text)])
            return QuantifiedScores(*self._head("quantified", words=self._encode(text)[0], sentence_counts=count))

        return self._each(score, texts)

    def _encode(self, text: str) -> tuple[Floats, Floats]:
        """Word vectors and class logits."""
        ids, word_tokens = encode(self._tokenizer, text)
        with self._lock:
            states = self._states.pop(text, None)
        if states is None:
            (states,) = self._graphs["lower"].run(["states"], {"ids": ids[None]})
        words, (classes,) = self._graphs["upper"].run(None, {"states": states, "word_tokens": word_tokens[None]})
        with self._lock:
            self._classes[text] = classes.copy()
        return words, classes

    def _head(self, name: str, **inputs: object) -> list[Floats]:
        return [output[0] for output in self._graphs[name].run(None, inputs)]

    def _each(self, score: Callable[[str], Result], texts: Sequence[str]) -> Iterator[Result]:
        jobs = (texts[start : start + _PASSAGES_PER_JOB] for start in range(0, len(texts), _PASSAGES_PER_JOB))
        with ThreadPoolExecutor(self._threads) as pool:
            yield from chain.from_iterable(pool.map(lambda job: [score(text) for text in job], jobs))
