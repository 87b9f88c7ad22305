"""Davletov et al.'s four rules, which tidy quantified links the way FinCausal's annotators did."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import combinations

from causal_models.inference.segmenting import sentences
from causal_models.links import Link
from causal_models.spans import Span

SpanRule = Callable[[str, Sequence[Link]], list[Link]]

_CONNECTIVE = re.compile(
    r"[\s,;:]*\b(?:as a result(?: of)?|because(?: of)?|(?:due|thanks|owing|led|leading) to|(?:driven|caused) by"
    r"|result(?:ed|ing) (?:in|from)|after|as|following|since|so|which)\b[\s,]*",
    re.IGNORECASE,
)


def _sentences_around(text: str, span: Span) -> Span:
    touched = [sentence for sentence in sentences(text) if sentence.touches(span)]
    return touched[0].joined(touched[-1])


def _is_inside_one_sentence(text: str, link: Link) -> bool:
    return _sentences_around(text, link.cause).touches(link.effect)


def whole_sentences(text: str, links: Sequence[Link]) -> list[Link]:
    """Rule 1: a sentence that holds only one fact is tagged whole."""
    facts = {span for link in links for span in link.spans}

    def widened(span: Span) -> Span:
        around = _sentences_around(text, span)
        alone = not any(around.touches(_sentences_around(text, other)) for other in facts - {span})
        return around if alone else span

    return [replace(link, cause=widened(link.cause), effect=widened(link.effect)) for link in links]


def between_sentences_first(text: str, links: Sequence[Link]) -> list[Link]:
    """Rule 2: a link between sentences wins over a link inside one of them."""
    claimed = [span for link in links if not _is_inside_one_sentence(text, link) for span in link.spans]
    return [
        link for link in links if not (_is_inside_one_sentence(text, link) and any(map(link.extent.touches, claimed)))
    ]


def stretch_inside_sentence(text: str, links: Sequence[Link]) -> list[Link]:
    """Rule 3: inside one sentence, the two spans cover all of it but the connective."""

    def stretched(link: Link) -> Link:
        around, (first, second) = _sentences_around(text, link.extent), sorted(link.spans)
        connective = _CONNECTIVE.search(text, first.end, second.start)
        gap = Span(*connective.span()) if connective else Span(first.end, second.start)
        earlier, later = Span(around.start, gap.start), Span(gap.end, around.end)
        cause, effect = (earlier, later) if link.cause == first else (later, earlier)
        return replace(link, cause=cause, effect=effect)

    return [stretched(link) if _is_inside_one_sentence(text, link) else link for link in links]


def merge_like_facts(text: str, links: Sequence[Link]) -> list[Link]:
    """Rule 4: two facts of one role in one sentence, with the same partner, become one span."""
    for (index, one), (other_index, other) in combinations(enumerate(links), 2):
        cause, effect = one.cause.joined(other.cause), one.effect.joined(other.effect)
        same_effect = one.effect == other.effect and _sentences_around(text, one.cause).contains(cause)
        same_cause = one.cause == other.cause and _sentences_around(text, one.effect).contains(effect)
        if (same_effect or same_cause) and not cause.touches(effect):
            merged = [*links]
            merged[index] = replace(one, cause=cause, effect=effect, score=max(one.score, other.score))
            del merged[other_index]
            return merge_like_facts(text, merged)
    return list(links)


RULES: dict[int, SpanRule] = {
    1: whole_sentences,
    2: between_sentences_first,
    3: stretch_inside_sentence,
    4: merge_like_facts,
}
RULE_SETS = [numbers for size in range(len(RULES) + 1) for numbers in combinations(RULES, size)]


def apply_rules(text: str, links: Sequence[Link], numbers: Iterable[int]) -> list[Link]:
    for number in numbers:
        links = RULES[number](text, links)
    return list(links)
