"""How feedback changes what a model found in one text."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Row

from causal_models.inference.segmenting import sentences
from causal_models.links import Link
from causal_models.spans import MATCHING_OVERLAP, Span, pair_overlap


@dataclass(slots=True, kw_only=True)
class Finding:
    """A model's relation or an analyst's. One that is overridden is kept, for looking back."""

    label: Link
    quote: Span
    previous: Span | None
    confidence: float = 1.0
    relation_id: int | None = None
    verdict: str | None = None
    verdict_at: datetime | None = None
    overridden_at: datetime | None = None


def apply_feedback(text: str, found: Sequence[Finding], feedback: Sequence[Row[Any]]) -> list[Finding]:
    """Apply rows of `feedback`, oldest first, wherever their sentence stands whole in the text."""
    findings = list(found)
    bounds = [*sentences(text), *(finding.quote for finding in found)] if feedback else []
    starts, ends = sorted({span.start for span in bounds}), {span.end for span in bounds}
    for verdict in feedback:
        for start in starts:
            quote = Span(start, start + len(verdict.sentence))
            if quote.end in ends and text.startswith(verdict.sentence, start):
                previous = max((span for span in bounds if span.end <= start), key=lambda s: s[::-1], default=None)
                _apply(text, findings, verdict, quote, previous)
    return findings


def _apply(text: str, findings: list[Finding], verdict: Row[Any], quote: Span, previous: Span | None) -> None:
    label = verdict.label and Link.from_json(verdict.label).shifted(quote.start)
    pairs = [label.spans] if label else []
    if verdict.judged:
        pairs.append(_in_text(verdict.judged, quote))
    spared = [_in_text(pair, quote) for pair in verdict.spared or ()]

    def is_overridden(finding: Finding) -> bool:
        spans = finding.label.spans
        if verdict.verdict == "reviewed":
            return not finding.verdict and finding.label.kind == "stated" and quote.contains(finding.quote)
        if finding.verdict or spans in pairs:  # an analyst may hold two similar relations to be right
            return spans in pairs
        # Another model's spans differ a little. They stand for whichever of the earlier ones they are most like.
        meant, left = (max((pair_overlap(text, spans, pair) for pair in some), default=0) for some in (pairs, spared))
        return meant >= MATCHING_OVERLAP and meant > left

    overridden = [finding for finding in findings if not finding.overridden_at and is_overridden(finding)]
    for finding in overridden:
        finding.overridden_at = verdict.created_at
    if label:
        findings.append(
            Finding(
                label=label,
                quote=quote,
                previous=previous,
                relation_id=overridden[0].relation_id if overridden else None,
                verdict=verdict.verdict,
                verdict_at=verdict.created_at,
            )
        )


def _in_text(pair: list[list[int]], quote: Span) -> tuple[Span, Span]:
    cause, effect = (Span(*span).shifted(quote.start) for span in pair)
    return cause, effect
