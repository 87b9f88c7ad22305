"""Sentences labelled for stated causes: the project's own, and users' files in the same format."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from causal_models.data import open_text
from causal_models.data.examples import Example
from causal_models.data.fincausal import Split, leaks_dev, passages
from causal_models.errors import ModelError
from causal_models.inference.encoding import MAX_WORDS
from causal_models.inference.segmenting import words
from causal_models.links import Link

LABELS = Path(__file__).with_name("labels")


@cache
def stated_examples(split: Split) -> list[Example]:
    """The real sentences' text is not ours to ship, so it is cut from the corpus again."""
    texts = {(passage.file, passage.row): passage.text for passage in passages()}
    found: dict[str, list[Example]] = {"train": list(read_labelled(LABELS / "stated-written.jsonl")), "dev": []}
    for row in _rows("stated-real.jsonl"):
        found[row["split"]].append(_example(row, texts[row["file"], row["index"]][row["start"] : row["end"]]))
    found["train"] = [example for example in found["train"] if not leaks_dev(example.text)]
    return found[split]


@cache
def open_examples() -> list[Example]:
    by_corpus = defaultdict(list)
    for row in _rows("stated-open.jsonl"):
        by_corpus[row["corpus"]].append(row)
    examples: list[Example] = []
    for corpus, rows in by_corpus.items():
        texts = [open_text.bodies(corpus).get(row["document"], "")[row["start"] : row["end"]] for row in rows]
        open_text.check(corpus, texts)
        examples += map(_example, rows, texts)
    return examples


@cache
def stated_articles() -> list[Example]:
    """Dev's news articles, whole. Every sentence was labelled, and the file lists those that have a relation."""
    rows = defaultdict(list)
    for row in _rows("stated-articles.jsonl"):
        rows[row["file"], row["index"]].append(row)
    texts: dict[tuple[str, int], str] = defaultdict(str)
    links: dict[tuple[str, int], list[Link]] = defaultdict(list)
    for passage in passages():
        if passage.split == "dev" and passage.is_news:
            for row in rows[passage.file, passage.row]:
                start = len(texts[passage.article]) + row["start"]
                links[passage.article] += [Link.from_json(one).shifted(start) for one in row["relations"]]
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
    links = tuple(map(Link.from_json, row["relations"]))
    for link in links:
        link.check(text)
    return Example(text=text, classes={"stated": bool(links)}, stated=links, sample=row.get("sample", ""))


def _rows(name: str) -> Iterator[dict[str, Any]]:
    return map(json.loads, (LABELS / name).read_text("utf-8").splitlines())
