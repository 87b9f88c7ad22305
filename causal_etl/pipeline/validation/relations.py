"""What a relation must be before it is published."""

from collections.abc import Sequence
from typing import Any

from causal_etl.pipeline.validation.suites import Outcome, Suite, between, holds, one_of, present
from causal_models.relations import DRIVERS, SINGLE_VALUED, Relation
from causal_models.spans import Span

SUITE = Suite(
    "relations",
    (
        holds("cause_matches_text", "bad_span", "The cause is not the text at its offsets."),
        holds("effect_matches_text", "bad_span", "The effect is not the text at its offsets."),
        holds("signal_matches_text", "bad_span", "The signal is not the text at its offsets."),
        holds("spans_are_apart", "overlapping_spans", "The cause overlaps the effect."),
        holds("quote_holds_spans", "bad_span", "The quote does not hold both spans."),
        present("confidence", "bad_confidence", "The confidence is not a number."),
        between("confidence", 0, 1, "bad_confidence", "The confidence is not between 0 and 1."),
        *(one_of(name, known, "bad_attribute", f"The {name} is unknown.") for name, known in SINGLE_VALUED.items()),
        holds("drivers_are_known", "bad_attribute", "A driver is unknown."),
    ),
)


def check_relations(found: Sequence[tuple[str, Relation]]) -> Outcome:
    """Check each relation against the text that it was found in."""
    return SUITE.check([_measure(text, relation) for text, relation in found])


def _measure(text: str, relation: Relation) -> dict[str, Any]:
    cause, effect = relation.spans
    quote = Span(relation.quote_start, relation.quote_end)
    signal = (relation.signal, relation.signal_start, relation.signal_end)
    return {
        "cause_matches_text": _matches(text, relation.cause, *cause),
        "effect_matches_text": _matches(text, relation.effect, *effect),
        "signal_matches_text": signal == (None, None, None) or _matches(text, *signal),
        "spans_are_apart": not cause.touches(effect),
        "quote_holds_spans": Span(0, len(text)).contains(quote) and quote.contains(cause.joined(effect)),
        "confidence": relation.confidence,
        "drivers_are_known": set(relation.drivers) <= set(DRIVERS),
        **{name: getattr(relation, name) for name in SINGLE_VALUED},
    }


def _matches(text: str, words: str | None, start: int | None, end: int | None) -> bool:
    return start is not None and end is not None and 0 <= start < end <= len(text) and text[start:end] == words
