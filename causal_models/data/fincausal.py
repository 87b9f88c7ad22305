"""FinCausal's editions as examples, split by article so that no dev text is trained on in any form."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import Literal, NamedTuple

from causal_models.data.corpora import PINNED, corpus_file, read_rows
from causal_models.data.examples import Example, sentence_prints
from causal_models.inference.segmenting import has_figure, sentences, window
from causal_models.links import Link
from causal_models.spans import Span

Split = Literal["train", "dev"]

_DEV_COMPANIES = ("kmb", "lh", "wynn")
_SHORTEST_TELLING = 30  # letters; shorter sentences recur by chance


class Passage(NamedTuple):
    file: str
    row: str
    text: str
    causal: bool

    @property
    def article(self) -> tuple[str, int]:
        return self.file, int(self.row.partition(".")[0])

    @property
    def is_news(self) -> bool:
        return self.file.startswith("fnp2020")

    @property
    def split(self) -> Split:
        held_out = self.article[1] % 8 == 0 if self.is_news else self.file.split("-")[1] in _DEV_COMPANIES
        return "dev" if held_out else "train"


def _rows(task: str) -> Iterator[tuple[str, dict[str, str]]]:
    for name in PINNED:
        if name.startswith("fincausal/") and name.endswith(f"-{task}.csv"):
            for row in read_rows(corpus_file(name), ";"):
                yield name.removeprefix("fincausal/"), row


@cache
def passages() -> list[Passage]:
    """Every passage of every article, in reading order."""
    return [Passage(file, row["Index"], row["Text"], row["Gold"].strip() == "1") for file, row in _rows("task1")]


@cache
def _dev_sentences() -> set[str]:
    prints = (letters for passage in passages() if passage.split == "dev" for letters in sentence_prints(passage.text))
    return {letters for letters in prints if len(letters) >= _SHORTEST_TELLING}


def leaks_dev(text: str) -> bool:
    """Editions overlap, and filings repeat themselves."""
    return not _dev_sentences().isdisjoint(sentence_prints(text))


def locate(text: str, cause: str, effect: str) -> Link | None:
    """Spans by their text, as the files' offsets are often off by one."""
    causes, effects = (
        [Span(*match.span()) for match in re.finditer(re.escape(part.strip()), text) if match[0]]
        for part in (cause, effect)
    )
    return next((Link(*pair, kind="quantified") for pair in product(causes, effects) if not Span.touches(*pair)), None)


@cache
def _labels() -> dict[str, tuple[Link, ...]]:
    found: dict[str, list[Link]] = defaultdict(list)
    for _, row in _rows("task2"):
        text = row["Text"].strip()
        label = locate(text, row["Cause"], row["Effect"])
        if label and label not in found[text]:
            found[text].append(label)
    return {text: tuple(labels) for text, labels in found.items() if labels}


def _known_labels(passage: Passage) -> tuple[Link, ...] | None:
    return _labels().get(passage.text.strip()) if passage.causal else ()


@cache
def passage_examples(split: Split) -> list[Example]:
    """The shared task's own passages. Dev is the 2020 news, as the published scores are."""
    examples = {
        passage.text.strip(): Example(
            text=passage.text.strip(), classes={"fincausal": passage.causal}, quantified=_known_labels(passage)
        )
        for passage in passages()
        if passage.split == split and passage.text.strip() and (split == "train" or passage.is_news)
    }
    if split == "dev":
        return list(examples.values())
    for text, labels in _labels().items():  # the 2022 addition has spans but no articles
        examples.setdefault(text, Example(text=text, classes={"fincausal": True}, quantified=labels))
    return [example for example in examples.values() if not leaks_dev(example.text)]


class Article(NamedTuple):
    text: str
    labels: list[Link]
    unlabelled: list[Span]  # causal passages whose spans were never published


@cache
def articles(split: Split) -> list[Article]:
    """Passages put together again, as the pipeline meets them."""
    grouped: dict[tuple[str, int], list[Passage]] = defaultdict(list)
    for passage in passages():
        if passage.split == split and (split == "dev" or not leaks_dev(passage.text)):
            grouped[passage.article].append(passage)
    found = []
    for parts in grouped.values():
        text, labels, unlabelled = "", [], []
        for passage in parts:
            known, part = _known_labels(passage), passage.text.strip()
            labels += [label.shifted(len(text)) for label in known or ()]
            if known is None:
                unlabelled.append(Span(len(text), len(text) + len(part)))
            text += part + "\n"
        found.append(Article(text, labels, unlabelled))
    return found


def dev_articles() -> list[Example]:
    return [Example(text=one.text, quantified=tuple(one.labels)) for one in articles("dev") if not one.unlabelled]


def pipeline_examples(split: Split) -> tuple[list[Example], list[Example]]:
    """Each sentence, marked if it holds an effect, and each sentence with its two neighbours."""
    single, windows = {}, {}
    for article in articles(split):
        spans = sentences(article.text)
        for index, sentence in enumerate(spans):
            around = window(article.text, spans, index)
            if any(map(around.touches, article.unlabelled)):
                continue
            holds_effect = any(sentence.touches(label.effect) for label in article.labels)
            text = sentence.of(article.text)
            single[text] = Example(text=text, classes={"quantified": holds_effect})
            inside = tuple(
                label.shifted(-around.start) for label in article.labels if all(map(around.contains, label.spans))
            )
            # The classifier sends on sentences with figures, so only those make telling negatives.
            if holds_effect or (not inside and has_figure(text)):
                windows[around.of(article.text)] = Example(text=around.of(article.text), quantified=inside)
    return list(single.values()), list(windows.values())
