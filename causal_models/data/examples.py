"""A labelled passage, in one form for every corpus."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from causal_models.inference.segmenting import sentences
from causal_models.links import Link


@dataclass(frozen=True, slots=True, kw_only=True)
class Example:
    """What is `None` or absent is unknown, and teaches nothing."""

    text: str
    classes: Mapping[str, bool] = field(default_factory=dict)
    stated: tuple[Link, ...] | None = None
    quantified: tuple[Link, ...] | None = None
    sample: str = ""  # how a sentence was picked: "random", "cue" or "subtle"


def fingerprint(text: str) -> str:
    """The same for copies of a text that differ in spacing, case or punctuation."""
    return re.sub(r"\W+", "", text.lower())


def sentence_prints(text: str) -> set[str]:
    return {fingerprint(sentence.of(text)) for sentence in sentences(text)} - {""}
