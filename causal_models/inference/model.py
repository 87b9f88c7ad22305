"""The path from documents to relations, the same for every model."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import TypeVar

from causal_models.folder import ModelFolder
from causal_models.inference.assembling import assemble
from causal_models.inference.decoding import decode_quantified, decode_stated
from causal_models.inference.rules import apply_rules
from causal_models.inference.scorer import Scorer, has_torch, require_torch
from causal_models.inference.scores import SCHEMES, sigmoid
from causal_models.inference.segmenting import has_figure, sentences, window
from causal_models.links import Link, distinct
from causal_models.manifest import Decisions
from causal_models.relations import KINDS, Candidate, Kind, Relation
from causal_models.spans import Span

Result = TypeVar("Result")

_PASSAGES_AT_ONCE = 1024  # scores are large, so this bounds memory however long a document is


@dataclass(frozen=True, slots=True)
class Model:
    folder: ModelFolder
    scorer: Scorer
    decisions: Decisions

    @classmethod
    def open(cls, folder: ModelFolder, *, threads: int | None = None) -> "Model":
        return cls(folder, _scorer(folder, threads), folder.manifest.decisions)

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def version(self) -> str:
        return self.folder.version

    @property
    def checksum(self) -> str:
        return self.folder.checksum

    def extract(self, texts: Iterable[str]) -> list[list[Relation]]:
        """Each text's relations in reading order. A statement that both kinds found comes once, as `stated`."""
        if isinstance(texts, str):
            raise TypeError("extract takes a list of texts: extract([text])")
        texts = list(texts)
        found = self.tag(texts, self.classify(texts))
        return [[relation for relation in relations if not relation.repeats_stated] for relations in found]

    def classify(self, texts: Sequence[str]) -> list[list[Candidate]]:
        """The sentences of each text that are worth the extractors' time."""
        split = [[span.of(text) for span in sentences(text)] for text in texts]
        worded = (sentence for document in split for sentence in document if " " in sentence)
        kinds = _once_each(self._kinds, worded)
        return [
            [Candidate(kind, index) for index, sentence in enumerate(document) for kind in kinds.get(sentence, ())]
            for document in split
        ]

    def tag(self, texts: Sequence[str], candidates: Sequence[Sequence[Candidate]]) -> list[list[Relation]]:
        """Relations of both kinds in and around the candidate sentences."""
        split = [sentences(text) if chosen else [] for text, chosen in zip(texts, candidates, strict=True)]
        found: list[list[tuple[Kind, Link]]] = [[] for _ in texts]
        for kind in KINDS:
            chosen = [(row, index) for row, some in enumerate(candidates) for wanted, index in some if wanted == kind]
            passed = self._pass_second_gate(kind, [split[row][index].of(texts[row]) for row, index in chosen])
            places = [
                (row, split[row][index], _passage(kind, texts[row], split[row], index))
                for row, index in compress(chosen, passed)
            ]
            links = self.links(kind, (passage.of(texts[row]) for row, _, passage in places))
            for row, sentence, passage in places:
                placed = (link.shifted(passage.start) for link in links[passage.of(texts[row])])
                found[row] += [(kind, link) for link in placed if link.effect.touches(sentence)]
        return [assemble(*document, self.decisions) for document in zip(texts, split, found, strict=True)]

    def links(self, kind: Kind, passages: Iterable[str]) -> dict[str, list[Link]]:
        """What the extractors find in each passage, with no classifier before them."""
        return _once_each(self._stated if kind == "stated" else self._quantified, passages)

    def _kinds(self, passages: Sequence[str]) -> Iterator[list[Kind]]:
        for text, scores in zip(passages, sigmoid(self.scorer.gate(passages)).tolist(), strict=True):
            possible: Sequence[Kind] = KINDS if has_figure(text) else ["stated"]
            yield [kind for kind in possible if scores[SCHEMES.index(kind)] >= self.decisions.gates.get(kind, 0)]

    def _pass_second_gate(self, kind: Kind, passages: Sequence[str]) -> list[bool]:
        """A sentence costs a third of its window to read in depth, and nothing if it has just been tagged."""
        if kind not in self.decisions.second_gates:
            return [True] * len(passages)
        scores = _once_each(lambda part: sigmoid(self.scorer.classes(part)[:, SCHEMES.index(kind)]).tolist(), passages)
        return [scores[passage] >= self.decisions.second_gates[kind] for passage in passages]

    def _stated(self, passages: Sequence[str]) -> Iterator[list[Link]]:
        for text, scores in zip(passages, self.scorer.stated(passages), strict=True):
            yield [link for link in decode_stated(text, scores) if link.score >= self.decisions.threshold("stated")]

    def _quantified(self, passages: Sequence[str]) -> Iterator[list[Link]]:
        for text, scores in zip(passages, self.scorer.quantified(passages), strict=True):
            links = decode_quantified(text, scores, self.decisions.threshold("quantified"))
            links = apply_rules(text, distinct(text, links), self.decisions.rules)
            yield [link for link in links if has_figure(link.effect.of(text))]


def _passage(kind: Kind, text: str, spans: Sequence[Span], index: int) -> Span:
    return spans[index] if kind == "stated" else window(text, spans, index)


def _once_each(work: Callable[[Sequence[str]], Iterable[Result]], passages: Iterable[str]) -> dict[str, Result]:
    """Filings and wire copy repeat themselves. Sorting by length fills a GPU's batches."""
    unique = sorted(dict.fromkeys(passages), key=len)
    results: dict[str, Result] = {}
    for start in range(0, len(unique), _PASSAGES_AT_ONCE):
        part = unique[start : start + _PASSAGES_AT_ONCE]
        results.update(zip(part, work(part), strict=True))
    return results


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _has_cuda() -> bool:
    if not (shutil.which("nvidia-smi") and has_torch()):  # spares CPU workers the import of torch
        return False
    import torch

    return torch.cuda.is_available()


def _scorer(folder: ModelFolder, threads: int | None) -> Scorer:
    if folder.manifest.runtime == "onnx" and not _has_cuda():
        from causal_models.inference.onnx_scorer import OnnxScorer

        return OnnxScorer(folder.path, threads or _usable_cores())
    require_torch(f"The model '{folder.name}'")
    from causal_models.nn.storage import open_vote

    return open_vote(folder, threads)
