"""Scores passages with one PyTorch network, on a GPU or a CPU."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar, cast

import numpy as np
import torch
from torch import Tensor

from causal_models.inference.encoding import Encoded, encode_all, sentence_count
from causal_models.inference.scores import Floats, QuantifiedScores, StatedScores
from causal_models.nn.network import Batch, Features, Network, by_token_budget
from causal_models.nn.precision import mixed_precision

Result = TypeVar("Result")
Head = Callable[[Features, Batch, list[str]], list[Result]]

_GPU_TOKEN_BUDGET = 32_768
_CPU_TOKEN_BUDGET = 1_024
_IMPOSSIBLE_ANCHOR = -6.0  # a logit, at which a member has no say in a vote


class TorchScorer:
    def __init__(self, network: Network | Callable[[], Network]) -> None:
        """Takes a network, or a way to load one when it is first needed."""
        self._source = network

    @cached_property
    def _network(self) -> Network:
        return (self._source if isinstance(self._source, Network) else self._source()).eval()

    def gate(self, texts: Sequence[str]) -> Floats:
        if not self._network.architecture.gate_layer:
            return self.classes(texts)
        return self._pooled(texts, lambda features: cast(Tensor, features.gate))

    def classes(self, texts: Sequence[str]) -> Floats:
        return self._pooled(texts, lambda features: self._network.classifier(features.pooled))

    def embed(self, texts: Sequence[str]) -> Floats:
        return self._pooled(texts, lambda features: features.pooled)

    def stated(self, texts: Sequence[str]) -> list[StatedScores[Floats]]:
        def head(features: Features, batch: Batch, _: list[str]) -> list[StatedScores[Floats]]:
            anchors, pointers, attributes = self._network.stated(features.words, batch.word_mask)
            # Pointers grow with the square of the length, and only a possible anchor's are ever read.
            possible = anchors > _IMPOSSIBLE_ANCHOR
            fetched = np.zeros(pointers.shape, dtype=np.float32)
            fetched[possible.cpu().numpy()] = _numpy(pointers[possible])
            output = zip(batch.word_mask.sum(1).tolist(), _numpy(anchors), fetched, _numpy(attributes), strict=True)
            return [
                StatedScores(anchors[:length], pointers[:length, :, :length], attributes[:length])
                for length, anchors, pointers, attributes in output
            ]

        return self._score(texts, head)

    def quantified(self, texts: Sequence[str]) -> list[QuantifiedScores[Floats]]:
        def head(features: Features, batch: Batch, passages: list[str]) -> list[QuantifiedScores[Floats]]:
            counts = torch.tensor(list(map(sentence_count, passages)), device=self._network.device)
            output = map(_numpy, self._network.quantified(features.words, batch.word_mask, counts))
            return [
                QuantifiedScores(present, tags[:, :length], bounds[:, :, :length])
                for length, present, tags, bounds in zip(batch.word_mask.sum(1).tolist(), *output, strict=True)
            ]

        return self._score(texts, head)

    def _pooled(self, texts: Sequence[str], head: Callable[[Features], Tensor]) -> Floats:
        return np.array(self._score(texts, lambda features, *_: list(_numpy(head(features))), with_words=False))

    @torch.no_grad()
    def _score(self, texts: Sequence[str], head: Head[Result], *, with_words: bool = True) -> list[Result]:
        encoded = encode_all(self._network.tokenizer, texts, with_words=with_words)
        results: dict[int, Result] = {}
        waiting = list(self._batches(encoded))
        while waiting:
            rows = waiting.pop()
            try:
                batch = self._network.collate([encoded[row] for row in rows])
                with mixed_precision(self._network.device):
                    features = self._network(batch)
                results.update(zip(rows, head(features, batch, [texts[row] for row in rows]), strict=True))
            except torch.OutOfMemoryError:
                if len(rows) == 1:
                    raise
                waiting += [rows[: len(rows) // 2], rows[len(rows) // 2 :]]
        return [results[row] for row in range(len(texts))]

    def _batches(self, encoded: Sequence[Encoded]) -> Iterator[list[int]]:
        lengths = [len(passage.ids) for passage in encoded]
        if self._network.device.type == "cuda":
            yield from by_token_budget(lengths, _GPU_TOKEN_BUDGET)
            return
        # Padding changes how sums round, so on a CPU only passages of one length share a batch.
        by_length = defaultdict(list)
        for row, length in enumerate(lengths):
            by_length[length].append(row)
        for length, rows in by_length.items():
            size = _CPU_TOKEN_BUDGET // length
            yield from (rows[start : start + size] for start in range(0, len(rows), size))


def _numpy(tensor: Tensor) -> Floats:
    return tensor.float().cpu().numpy()
