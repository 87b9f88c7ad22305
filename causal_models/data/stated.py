"""Sentences labelled for stated causes: the project's own, and users' files in the same format."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from causal_models.data.examples import Example
from causal_models.data.fincausal import Split, leaks_dev, passages
from causal_models.errors import ModelError
from causal_models.inference.encoding import MAX_WORDS
from causal_models.inference.scores import ATTRIBUTES
from causal_models.inference.segmenting import words
from causal_models.links import Link
from causal_models.spans import Span

REAL_LABELS = Path(__file__).with_name("labels") / "stated-real.jsonl"
WRITTEN_LABELS = REAL_LABELS.with_name("stated-written.jsonl")
_ARTICLE_LABELS = REAL_LABELS.with_name("stated-articles.jsonl")


@cache
def stated_examples(split: Split) -> list[Example]:
    """The real sentences' text is not ours to ship, so it is cut from the corpus again."""
    texts = {(passage.file, passage.row): passage.text for passage in passages()}
    found: dict[str, list[Example]] = {"train": list(read_labelled(WRITTEN_LABELS)), "dev": []}
    for line in REAL_LABELS.read_text("utf-8").splitlines():
        row = json.loads(line)
        found[row["split"]].append(_example(row, texts[row["file"], row["index"]][row["start"] : row["end"]]))
    found["train"] = [example for example in found["train"] if not leaks_dev(example.text)]
    return found[split]


@cache
def stated_articles() -> list[Example]:
    """Dev's news articles, whole. Every sentence was labelled, and the file lists those that have a relation."""
    rows = defaultdict(list)
    for row in map(json.loads, _ARTICLE_LABELS.read_text("utf-8").splitlines()):
        rows[row["file"], row["index"]].append(row)
    texts: dict[tuple[str, int], str] = defaultdict(str)
    links: dict[tuple[str, int], list[Link]] = defaultdict(list)
    for passage in passages():
        if passage.split == "dev" and passage.is_news:
            for row in rows[passage.file, passage.row]:
                sentence, start = passage.text[row["start"] : row["end"]], len(texts[passage.article]) + row["start"]
                links[passage.article] += [_label(one, sentence).shifted(start) for one in row["relations"]]
            texts[passage.article] += passage.text + "\n"
    return [Example(text=text, stated=tuple(links[article])) for article, text in texts.items()]


def stated_dev() -> list[Example]:
    """What choices are made on. The articles have news in its natural mix, and the sentences add filings."""
    return stated_articles() + stated_examples("dev")


def read_labelled(path: Path) -> Iterator[Example]:
    for number, line in enumerate(path.read_text("utf-8-sig").split("\n"), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            yield _example(row, row["text"])
        except KeyError as error:
            raise ModelError(f"{path}, line {number}: the field {error} is missing.") from error
        except (ValueError, TypeError) as error:
            raise ModelError(f"{path}, line {number}: {error}.") from error


def _example(row: Mapping[str, Any], text: str) -> Example:
    if not 0 < len(words(text)) <= MAX_WORDS:
        raise ValueError(f"the text must have between 1 and {MAX_WORDS} words and marks")
    labels = tuple(_label(relation, text) for relation in row["relations"])
    return Example(text=text, classes={"stated": bool(labels)}, stated=labels, sample=row.get("sample", ""))


def _label(relation: Mapping[str, Any], text: str) -> Link:
    cause, effect = Span(*relation["cause"]), Span(*relation["effect"])
    signal = Span(*relation["signal"]) if relation.get("signal") else None
    for span in filter(None, (cause, effect, signal)):
        if not (Span(0, len(text)).contains(span) and span.of(text).strip()):
            raise ValueError(f"the span {list(span)} is empty or outside the text")
    if cause.touches(effect):
        raise ValueError("the cause overlaps the effect")
    attributes = {name: relation[name] for name in ATTRIBUTES if relation.get(name)}
    for name, given in attributes.items():
        if unknown := set(given if name == "drivers" else [given]) - set(ATTRIBUTES[name]):
            raise ValueError(f"{name} cannot be {unknown.pop()!r}; choose from {', '.join(ATTRIBUTES[name])}")
    return Link(cause, effect, signal, attributes)
