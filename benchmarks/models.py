"""`causal-etl extract` beside the usual BERT-base set-up, and how it scales."""

import json
import random
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.commands import INPUTS, cost_of
from benchmarks.figures import Figure
from causal_etl.documents import Document
from causal_etl.readers import read
from causal_models.folder import SHIPPED

NEWS = ("news-corpus/reuters-2013.jsonl", "news-corpus/yahoo-finance-2017-2019.jsonl")
SENTENCE = "Gross margin fell 120 basis points due to higher freight costs."


def measure() -> Iterator[Figure]:
    yield Figure("`--help`", min(cost_of("--help").seconds for _ in range(3)), "s")
    for model in SHIPPED:
        seconds = min(cost_of("extract", "--text", SENTENCE, "--model", model).seconds for _ in range(3))
        yield Figure(f"`extract --text`, one sentence, {model}", seconds, "s")
    if not INPUTS.is_dir():
        print(f"The models' benchmark needs real articles in {INPUTS}.", file=sys.stderr)
        return
    articles = [item.text for name in NEWS for item in read(INPUTS / name) if isinstance(item, Document)]
    random.Random(0).shuffle(articles)
    small, large, few = articles[:100], articles[:1000], articles[:25]
    with ProcessPoolExecutor(1) as process:  # keeps torch's memory out of the other figures
        baseline = _words(few) / process.submit(_baseline_seconds, few).result()
    yield Figure("baseline, models already loaded", baseline, "words/s")
    inputs = {
        ("fast", "100 articles"): small,
        ("fast", "1,000 articles"): large,
        ("fast", "300 articles as one document"): ["\n".join(articles[:300])],
        ("ensemble", "the baseline's articles"): few,
    }
    with TemporaryDirectory() as folder:
        for (model, name), texts in inputs.items():
            path = Path(folder, "articles.jsonl")
            path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
            seconds, peak = cost_of("extract", path, "--format", "jsonl", "--model", model)
            what = f"`extract`, {model}, {name}"
            yield Figure(what, _words(texts) / seconds, "words/s")
            yield Figure(what, _words(texts) / seconds / baseline, "times the baseline")
            yield Figure(f"{what}, peak memory", peak, "MB")


def _words(texts: Sequence[str]) -> int:
    return sum(len(text.split()) for text in texts)


def _baseline_seconds(texts: Sequence[str]) -> float:
    from benchmarks.baseline import baseline_seconds

    return baseline_seconds(texts)
