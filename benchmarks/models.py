"""`causal-etl extract` beside the usual BERT-base set-up, and how it scales."""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.articles import baseline_rate, count_words, news, saved
from benchmarks.commands import INPUTS, cost_of
from benchmarks.figures import Figure
from causal_models.folder import SHIPPED

SENTENCE = "Gross margin fell 120 basis points due to higher freight costs."


def measure() -> Iterator[Figure]:
    yield Figure("`--help`", min(cost_of("--help").seconds for _ in range(3)), "s")
    for model in SHIPPED:
        seconds = min(cost_of("extract", "--text", SENTENCE, "--model", model).seconds for _ in range(3))
        yield Figure(f"`extract --text`, one sentence, {model}", seconds, "s")
    if not INPUTS.is_dir():
        print(f"The models' benchmark needs real articles in {INPUTS}.", file=sys.stderr)
        return
    articles = news()
    small, large, few = articles[:100], articles[:1000], articles[:25]
    baseline = baseline_rate(few)
    yield Figure("baseline, models already loaded", baseline, "words/s")
    inputs = {
        ("fast", "100 articles"): small,
        ("fast", "1,000 articles"): large,
        ("fast", "300 articles as one document"): ["\n".join(articles[:300])],
        ("ensemble", "the baseline's articles"): few,
    }
    with TemporaryDirectory() as folder:
        for (model, name), texts in inputs.items():
            seconds, peak = cost_of("extract", saved(texts, Path(folder)), "--format", "jsonl", "--model", model)
            rate = count_words(texts) / seconds
            what = f"`extract`, {model}, {name}"
            yield Figure(what, rate, "words/s")
            yield Figure(what, rate / baseline, "times the baseline")
            yield Figure(f"{what}, peak memory", peak, "MB")
