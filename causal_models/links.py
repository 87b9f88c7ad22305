"""A relation inside one passage, as labelled or as decoded."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from causal_models.spans import MATCHING_OVERLAP, Span, pair_overlap


@dataclass(frozen=True, slots=True)
class Link:
    """Only stated links have a signal and attributes."""

    cause: Span
    effect: Span
    signal: Span | None = None
    attributes: Mapping[str, Any] = field(default_factory=dict)
    score: float = 1.0

    @property
    def spans(self) -> tuple[Span, Span]:
        return self.cause, self.effect

    @property
    def extent(self) -> Span:
        return self.cause.joined(self.effect)

    def shifted(self, offset: int) -> "Link":
        signal = self.signal and self.signal.shifted(offset)
        return replace(self, cause=self.cause.shifted(offset), effect=self.effect.shifted(offset), signal=signal)

    def restates(self, other: "Link", text: str) -> bool:
        return pair_overlap(text, self.spans, other.spans) >= MATCHING_OVERLAP


def distinct(text: str, links: Iterable[Link]) -> list[Link]:
    """Of links that make the same statement, the one with the best score."""
    kept: list[Link] = []
    for link in sorted(links, key=lambda link: -link.score):
        if not any(link.restates(better, text) for better in kept):
            kept.append(link)
    return kept
