"""The named sets of training examples that recipes mix."""

import zlib
from collections.abc import Callable, Mapping
from typing import Literal
from xml.etree import ElementTree

from causal_models.checksums import sha256
from causal_models.data import fincausal
from causal_models.data.corpora import PINNED, corpus_file, read_rows
from causal_models.data.examples import Example, fingerprint
from causal_models.data.stated import LABELS, open_examples, read_labelled, stated_examples
from causal_models.links import Link
from causal_models.spans import Span

Datasets = Mapping[str, Callable[[], list[Example]]]


def cnc_examples(split: Literal["train", "fold", "dev"]) -> list[Example]:
    """`fold` is a tenth of train, by document. Choices are made on it, so that dev stays a test."""
    rows = read_rows(corpus_file(f"cnc/{'dev' if split == 'dev' else 'train'}_subtask1.csv"), ",")
    if split != "dev":
        rows = [row for row in rows if _in_fold(row["index"].rpartition("_")[0]) == (split == "fold")]
    return [Example(text=row["text"], classes={"cnc": row["label"] == "1"}) for row in rows]


def _in_fold(document: str) -> bool:
    return zlib.crc32(document.encode()) % 10 == 0


def copa_examples() -> list[Example]:
    """Balanced COPA: a premise and its plausible alternative become a two-sentence passage."""
    examples = []
    for item in ElementTree.parse(corpus_file("copa/balacopa-dev-all.xml")).getroot():
        premise, answer = item.findtext("p", ""), item.findtext(f"a{item.get('most-plausible-alternative')}", "")
        text = f"{premise} {answer}"
        first, second = Span(0, len(premise)), Span(len(premise) + 1, len(text))
        label = Link(*((second, first) if item.get("asks-for") == "cause" else (first, second)), kind="quantified")
        examples.append(Example(text=text, quantified=(label,)))
    return examples


def _without_dev(examples: list[Example]) -> list[Example]:
    """The published splits repeat a few of each other's texts."""
    dev = (*stated_examples("dev"), *fincausal.passage_examples("dev"), *cnc_examples("dev"))
    held_out = {fingerprint(example.text) for example in dev}
    return [example for example in examples if fingerprint(example.text) not in held_out]


def data_checksums() -> dict[str, str]:
    """Of every file that the data sets are made from."""
    labels = {path.name: sha256(path) for path in sorted(LABELS.glob("*.jsonl"))}
    return {name: pin["sha256"] for name, pin in PINNED.items()} | labels


DATASETS: Datasets = {
    "stated": lambda: _without_dev([one for one in stated_examples("train") if one.sample != "subtle"]),
    "subtle": lambda: _without_dev([one for one in stated_examples("train") if one.sample == "subtle"]),
    "open": lambda: _without_dev(open_examples()),
    "wire": lambda: _without_dev(list(read_labelled(LABELS / "stated-wire.jsonl"))),
    "passages": lambda: _without_dev(fincausal.passage_examples("train")),
    "sentences": lambda: _without_dev(fincausal.pipeline_examples("train")[0]),
    "windows": lambda: _without_dev(fincausal.pipeline_examples("train")[1]),
    "cnc": lambda: _without_dev(cnc_examples("train")),
    "copa": copa_examples,
}
