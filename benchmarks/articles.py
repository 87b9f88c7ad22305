"""The articles that the models are timed on."""

import json
import random
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.commands import INPUTS
from causal_etl.documents import Document
from causal_etl.readers import read
from causal_models.data.stated import LABELS, read_labelled

_NEWS = ("news-corpus/reuters-2013.jsonl", "news-corpus/yahoo-finance-2017-2019.jsonl")
_SENTENCES_PER_ARTICLE = 18


def news() -> list[str]:
    """Real articles, none of which was trained on."""
    articles = [item.text for name in _NEWS for item in read(INPUTS / name) if isinstance(item, Document)]
    random.Random(0).shuffle(articles)
    return articles


def written() -> list[str]:
    """The project's own training sentences, strung together. They state more causes than real news does."""
    lines = [example.text for example in read_labelled(LABELS / "stated-wire.jsonl")]
    starts = range(0, len(lines), _SENTENCES_PER_ARTICLE)
    return ["\n".join(lines[start : start + _SENTENCES_PER_ARTICLE]) for start in starts]


def saved(texts: Sequence[str], folder: Path) -> Path:
    path = folder / "articles.jsonl"
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return path


def count_words(texts: Sequence[str]) -> int:
    return sum(len(text.split()) for text in texts)


def baseline_rate(texts: Sequence[str]) -> float:
    """Words a second. Its own process keeps torch's memory out of the other figures."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return count_words(texts) / process.submit(_baseline_seconds, texts).result()


def _baseline_seconds(texts: Sequence[str]) -> float:
    from benchmarks.baseline import baseline_seconds

    return baseline_seconds(texts)
