"""A relation as spans and attributes, the form in which feedback and training data hold it."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from causal_etl.errors import UserError
from causal_models.relations import DIRECTIONS, DRIVERS, KINDS, METRICS, MODALITIES, ROLES, Kind
from causal_models.spans import Span

ATTRIBUTES = {"kind": KINDS, "modality": MODALITIES, "role": ROLES, "direction": DIRECTIONS, "metric": METRICS}


@dataclass(frozen=True, slots=True, kw_only=True)
class Label:
    """A stated relation needs every attribute, and a quantified one none."""

    cause: Span
    effect: Span
    signal: Span | None = None
    modality: str | None = None
    role: str | None = None
    direction: str | None = None
    metric: str | None = None
    drivers: tuple[str, ...] = ()
    kind: Kind = "stated"

    @classmethod
    def from_row(cls, row: Any) -> "Label":
        """From a row of `relations`, `statements` or `cause_effects`."""
        return cls(
            cause=Span(row.cause_start, row.cause_end),
            effect=Span(row.effect_start, row.effect_end),
            signal=None if row.signal_start is None else Span(row.signal_start, row.signal_end),
            drivers=tuple(row.drivers),
            **{name: getattr(row, name) for name in ATTRIBUTES},
        )

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Label":
        spans = {name: stored[name] and Span(*stored[name]) for name in ("cause", "effect", "signal")}
        fields: dict[str, Any] = {**stored, **spans, "drivers": tuple(stored["drivers"])}
        return cls(**fields)

    def to_json(self) -> dict[str, Any]:
        return {name: list(value) if isinstance(value, tuple) else value for name, value in asdict(self).items()}

    @property
    def spans(self) -> tuple[Span, Span]:
        return self.cause, self.effect

    @property
    def extent(self) -> Span:
        return self.cause.joined(self.effect).joined(self.signal or self.cause)

    def shifted(self, offset: int) -> "Label":
        signal = self.signal and self.signal.shifted(offset)
        return replace(self, cause=self.cause.shifted(offset), effect=self.effect.shifted(offset), signal=signal)

    def check(self, text: str) -> None:
        """Raise `UserError` unless this could be a relation in `text`."""
        for name, span in (("cause", self.cause), ("effect", self.effect), ("signal", self.signal)):
            if span and not (0 <= span.start < span.end <= len(text) and span.of(text).strip()):
                raise UserError(f"The {name} must be some words of the document.")
        if self.cause.touches(self.effect):
            raise UserError("The cause and the effect must not overlap.")
        if self.signal and any(map(self.signal.touches, self.spans)):
            raise UserError("The signal must lie outside the cause and the effect.")
        for name, allowed in ATTRIBUTES.items():
            value = getattr(self, name)
            if value not in allowed and (value is not None or self.kind != "quantified"):
                raise UserError(f"The {name} must be one of: {', '.join(allowed)}.")
        if not set(self.drivers) <= set(DRIVERS) or (self.kind == "stated" and not self.drivers):
            raise UserError(f"The drivers must be one or more of: {', '.join(DRIVERS)}.")
