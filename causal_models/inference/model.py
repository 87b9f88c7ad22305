"""The path from documents to relations, the same for every model."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress, groupby
from typing import Any, TypeVar

from causal_models.decisions import Decisions
from causal_models.folder import ModelFolder
from causal_models.inference.assembling import assemble
from causal_models.inference.decoding import decode_attributes, decode_quantified, decode_stated
from causal_models.inference.passages import as_stated, leads_back, passages, signal_of
from causal_models.inference.rules import apply_rules
from causal_models.inference.scorer import Scorer
from causal_models.inference.scores import SCHEMES, sigmoid
from causal_models.inference.segmenting import has_figure, sentences
from causal_models.links import Link, distinct
from causal_models.relations import KINDS, Candidate, Kind, Relation
from causal_models.spans import Span

Result = TypeVar("Result")

_FAINTEST_SLOT = 0.2
_PASSAGES_AT_ONCE = 1024  # scores are large, so this bounds memory however long a document is


@dataclass(frozen=True, slots=True)
class Model:
    folder: ModelFolder
    scorer: Scorer
    decisions: Decisions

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
        split = _sentences_of(texts, candidates)
        return [
            assemble(*document) for document in zip(texts, split, self._find(texts, split, candidates), strict=True)
        ]

    def find(self, texts: Sequence[str], candidates: Sequence[Sequence[Candidate]]) -> list[list[Link]]:
        """The same as links, which is how labels come."""
        return self._find(texts, _sentences_of(texts, candidates), candidates)

    def links(self, kind: Kind, texts: Iterable[str]) -> dict[str, list[Link]]:
        """What the extractors find in each passage, with no classifier before them. Scores are calibrated."""
        return _once_each(self._stated if kind == "stated" else self._quantified, texts)

    def _find(
        self, texts: Sequence[str], split: Sequence[Sequence[Span]], candidates: Sequence[Sequence[Candidate]]
    ) -> list[list[Link]]:
        found: list[list[Link]] = [[] for _ in texts]
        for kind in KINDS:
            chosen = [(row, index) for row, some in enumerate(candidates) for wanted, index in some if wanted == kind]
            passed = self._pass_second_gate(kind, [split[row][index].of(texts[row]) for row, index in chosen])
            to_read = [
                (row, passage)
                for row, index in compress(chosen, passed)
                for passage in passages(kind, texts[row], split[row], index)
            ]
            links = self.links(kind, (passage.text for _, passage in to_read))
            for (row, _), of_sentence in groupby(to_read, key=lambda one: (one[0], one[1].sentence)):
                placed = (link for _, passage in of_sentence for link in passage.place(links[passage.text]))
                found[row] += distinct(texts[row], placed)
        return found

    def _kinds(self, texts: Sequence[str]) -> Iterator[list[Kind]]:
        for text, scores in zip(texts, sigmoid(self.scorer.gate(texts)).tolist(), strict=True):
            likely = {kind: scores[SCHEMES.index(kind)] >= self.decisions.gates.get(kind, 0) for kind in KINDS}
            yield list(
                compress(KINDS, [likely["stated"] or leads_back(text), likely["quantified"] and has_figure(text)])
            )

    def _pass_second_gate(self, kind: Kind, texts: Sequence[str]) -> list[bool]:
        """A sentence costs a third of its window to read in depth, and nothing if it has just been tagged."""
        if kind not in self.decisions.second_gates:
            return [True] * len(texts)
        scores = _once_each(lambda part: sigmoid(self.scorer.classes(part)[:, SCHEMES.index(kind)]).tolist(), texts)
        return [scores[text] >= self.decisions.second_gates[kind] for text in texts]

    def _stated(self, texts: Sequence[str]) -> Iterator[list[Link]]:
        for text, scores in zip(texts, self.scorer.stated(texts), strict=True):
            yield self._confident(decode_stated(text, scores, self.folder.manifest.labels))

    def _quantified(self, texts: Sequence[str]) -> list[list[Link]]:
        found = []
        for text, scores in zip(texts, self.scorer.quantified(texts), strict=True):
            links = distinct(text, self._confident(decode_quantified(text, scores, _FAINTEST_SLOT)))
            links = apply_rules(text, links, self.decisions.rules)
            found.append([(as_stated(text, link), link) for link in links if has_figure(link.effect.of(text))])
        attributes = _once_each(self._attributes, (reworded for links in found for reworded, _ in links))
        return [[replace(link, attributes=attributes[reworded]) for reworded, link in links] for links in found]

    def _attributes(self, reworded: Sequence[str]) -> Iterator[dict[str, Any]]:
        for text, scores in zip(reworded, self.scorer.stated(reworded), strict=True):
            yield decode_attributes(scores.attributes[signal_of(text)], self.folder.manifest.labels)

    def _confident(self, links: Iterable[Link]) -> list[Link]:
        calibrated = (replace(link, score=self.decisions.confidence(link)) for link in links)
        return [link for link in calibrated if link.score >= self.decisions.threshold(link.kind)]


def _sentences_of(texts: Sequence[str], candidates: Sequence[Sequence[Candidate]]) -> list[list[Span]]:
    return [sentences(text) if chosen else [] for text, chosen in zip(texts, candidates, strict=True)]


def _once_each(work: Callable[[Sequence[str]], Iterable[Result]], texts: Iterable[str]) -> dict[str, Result]:
    """Filings and wire copy repeat themselves. Sorting by length fills a GPU's batches."""
    unique = sorted(dict.fromkeys(texts), key=len)
    results: dict[str, Result] = {}
    for start in range(0, len(unique), _PASSAGES_AT_ONCE):
        part = unique[start : start + _PASSAGES_AT_ONCE]
        results.update(zip(part, work(part), strict=True))
    return results
