"""The passages that the extractors read for a candidate sentence."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from causal_models.inference.segmenting import is_heading, window, words
from causal_models.links import Link
from causal_models.relations import Kind
from causal_models.spans import Span

_LEADS_BACK = re.compile(
    r"^(?:Consequently|Therefore|Thus|Hence|Accordingly)\b|\b[Aa]s a (?:result|consequence)\b(?! of)"
)
_BECAUSE = "\nbecause "  # the tagger reads the line break as a space


class Passage(NamedTuple):
    text: str
    start: int  # in the document
    sentence: Span  # where the effect must start, in the document
    bridged: bool = False

    def place(self, links: Sequence[Link]) -> Iterator[Link]:
        """Those of its links that belong to its sentence, with the document's offsets."""
        for link in (link.shifted(self.start) for link in links):
            crosses = link.cause.end <= self.sentence.start <= link.effect.start
            if crosses if self.bridged else self.sentence.start <= link.effect.start < self.sentence.end:
                yield link


def leads_back(sentence: str) -> bool:
    """Whether it says that its cause is in the sentence before, as "As a result, sales fell" does."""
    return bool(_LEADS_BACK.search(sentence))


def passages(kind: Kind, text: str, sentences: Sequence[Span], index: int) -> Iterator[Passage]:
    sentence = sentences[index]
    around = sentence if kind == "stated" else window(text, sentences, index)
    yield Passage(around.of(text), around.start, sentence)
    if kind == "stated" and index and leads_back(sentence.of(text)) and not is_heading(text, sentences[index - 1]):
        yield _bridged(text, sentences[index - 1], sentence)


def as_stated(text: str, link: Link) -> str:
    """A quantified link reworded as one sentence, from which the stated head reads its attributes."""
    cause, effect = (" ".join(span.of(text).split()) for span in link.spans)
    return f"{effect.rstrip('.')}{_BECAUSE}{cause}"


def signal_of(reworded: str) -> int:
    """Which of its words is that "because"."""
    return len(words(reworded.partition(_BECAUSE)[0]))


def _bridged(text: str, before: Span, sentence: Span) -> Passage:
    """The two as one sentence, which is what the tagger learnt to read. Every character keeps its place."""
    first = re.sub(r"[.?!](?=\W*$)", ";", text[before.start : sentence.start])
    second = re.sub(r"^[A-Z](?=[a-z])", lambda letter: letter[0].lower(), sentence.of(text))
    return Passage(first + second, before.start, sentence, bridged=True)
