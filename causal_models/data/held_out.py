"""What retraining never learns from: the set that decides a promotion, and a separate one for picking rules."""

import zlib
from collections.abc import Mapping, Sequence
from itertools import chain

from causal_models.data.examples import Example, sentence_prints
from causal_models.data.fincausal import dev_articles
from causal_models.data.stated import stated_dev
from causal_models.relations import Kind


class HeldOut:
    def __init__(self, *, promotion: Mapping[Kind, Sequence[Example]], rules: Sequence[Example]) -> None:
        self.promotion, self.rules = promotion, rules
        examples = chain(*promotion.values(), rules)
        self._prints = {letters for example in examples for letters in sentence_prints(example.text)}

    def holds(self, text: str) -> bool:
        """Whether training on this text would give away one of these sentences."""
        return not self._prints.isdisjoint(sentence_prints(text))


def from_dev() -> HeldOut:
    """A quarter of the dev articles pick the rules. The others decide, with all of dev's stated labels."""
    deciding: list[Example] = []
    picking: list[Example] = []
    for article in dev_articles():
        (deciding if zlib.crc32(article.text.encode()) % 4 else picking).append(article)
    return HeldOut(promotion={"stated": stated_dev(), "quantified": deciding}, rules=picking)
