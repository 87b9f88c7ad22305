"""The links found in a document's passages become its relations."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence

from causal_models.links import Link
from causal_models.relations import Kind, Relation
from causal_models.spans import Span


def assemble(text: str, sentences: Sequence[Span], found: Iterable[Link]) -> list[Relation]:
    """In reading order. Links are compared only with others whose effect starts in the same sentence."""

    def sentence_at(offset: int) -> int:
        return bisect_right(sentences, offset, key=lambda sentence: sentence.start) - 1

    def relation(link: Link, stated_nearby: Sequence[Link] = ()) -> Relation:
        first, last = sentence_at(link.extent.start), sentence_at(link.extent.end - 1)
        previous = sentences[first - 1] if first else None
        # Inside one sentence, FinCausal's stretched spans restate the stated link however little they overlap it.
        repeats = any(first == last or link.restates(other, text) for other in stated_nearby)
        return Relation(
            kind=link.kind,
            cause=link.cause.of(text),
            effect=link.effect.of(text),
            signal=link.signal.of(text) if link.signal else None,
            cause_start=link.cause.start,
            cause_end=link.cause.end,
            effect_start=link.effect.start,
            effect_end=link.effect.end,
            signal_start=link.signal.start if link.signal else None,
            signal_end=link.signal.end if link.signal else None,
            quote_start=sentences[first].start,
            quote_end=sentences[last].end,
            previous_start=previous.start if previous else None,
            previous_end=previous.end if previous else None,
            modality=link.attributes.get("modality"),
            role=link.attributes.get("role"),
            direction=link.attributes.get("direction"),
            metric=link.attributes.get("metric"),
            drivers=link.attributes.get("drivers", ()),
            confidence=round(link.score, 3),
            repeats_stated=repeats,
        )

    by_sentence: dict[int, dict[Kind, list[Link]]] = defaultdict(lambda: defaultdict(list))
    for link in found:
        by_sentence[sentence_at(link.effect.start)][link.kind].append(link)
    relations = []
    for links in by_sentence.values():
        relations += [relation(link) for link in links["stated"]]
        relations += [relation(link, links["stated"]) for link in links["quantified"]]
    return sorted(relations, key=lambda relation: (relation.quote_start, sorted(relation.spans), relation.kind))
