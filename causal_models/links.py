"""A cause and its effect in some text: the one form that labels, models' findings and analysts' feedback all take."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from causal_models.relations import ATTRIBUTES, KINDS, Kind, values_of
from causal_models.spans import MATCHING_OVERLAP, Span, pair_overlap


@dataclass(frozen=True, slots=True)
class Link:
    cause: Span
    effect: Span
    signal: Span | None = None
    attributes: Mapping[str, Any] = field(default_factory=dict)  # one that is absent is unknown
    kind: Kind = "stated"
    score: float = 1.0  # how likely it is to be there
    span_score: float = 1.0  # how likely its spans are to have just these edges, if it is

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Link":
        """From the format of labels files, in which the signal, the attributes and the kind may be left out."""
        given = {name: stored[name] for name in ATTRIBUTES if stored.get(name)}
        return cls(
            Span(*stored["cause"]),
            Span(*stored["effect"]),
            Span(*stored["signal"]) if stored.get("signal") else None,
            {name: tuple(value) if isinstance(value, list) else value for name, value in given.items()},
            stored.get("kind", "stated"),
        )

    @classmethod
    def from_row(cls, row: Any) -> "Link":
        """From a `Relation`, or from a row with the same columns."""
        parts = ("cause", "effect", "signal")
        edges = {part: (getattr(row, f"{part}_start"), getattr(row, f"{part}_end")) for part in parts}
        spans = {part: span for part, span in edges.items() if span[0] is not None}
        return cls.from_json(spans | {name: getattr(row, name) for name in (*ATTRIBUTES, "kind")})

    def to_json(self) -> dict[str, Any]:
        spans = {"cause": list(self.cause), "effect": list(self.effect), "signal": self.signal and list(self.signal)}
        attributes = {name: self.attributes.get(name) for name in ATTRIBUTES}
        return spans | attributes | {"drivers": list(self.attributes.get("drivers", ())), "kind": self.kind}

    @property
    def modality(self) -> str | None:
        return self.attributes.get("modality")

    @property
    def role(self) -> str | None:
        return self.attributes.get("role")

    @property
    def direction(self) -> str | None:
        return self.attributes.get("direction")

    @property
    def metric(self) -> str | None:
        return self.attributes.get("metric")

    @property
    def spans(self) -> tuple[Span, Span]:
        return self.cause, self.effect

    @property
    def extent(self) -> Span:
        return self.cause.joined(self.effect).joined(self.signal or self.cause)

    def shifted(self, offset: int) -> "Link":
        signal = self.signal and self.signal.shifted(offset)
        return replace(self, cause=self.cause.shifted(offset), effect=self.effect.shifted(offset), signal=signal)

    def restates(self, other: "Link", text: str) -> bool:
        return pair_overlap(text, self.spans, other.spans) >= MATCHING_OVERLAP

    def check(self, text: str) -> None:
        """Raise `ValueError` unless this could be a relation in `text`."""
        for name, span in (("cause", self.cause), ("effect", self.effect), ("signal", self.signal)):
            if span and not (Span(0, len(text)).contains(span) and span.of(text).strip()):
                raise ValueError(f"the {name} is empty or outside the text")
        if self.cause.touches(self.effect):
            raise ValueError("the cause overlaps the effect")
        allowed = {**ATTRIBUTES, "kind": KINDS}
        for name, given in {**self.attributes, "kind": self.kind}.items():
            if unknown := set(values_of(name, given)) - set(allowed[name]):
                raise ValueError(f"{name} cannot be {unknown.pop()!r}; choose from {', '.join(allowed[name])}")


def distinct(text: str, links: Iterable[Link]) -> list[Link]:
    """Of links that make the same statement, the one with the best score."""
    kept: list[Link] = []
    for link in sorted(links, key=lambda link: -link.score):
        if not any(link.restates(better, text) for better in kept):
            kept.append(link)
    return kept
