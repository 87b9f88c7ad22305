"""What an analyst fills in to add or fix a relation. Once it is checked, it goes on as a `Link`."""

from dataclasses import asdict, dataclass
from typing import Any

from causal_etl.errors import UserError
from causal_models.links import Link
from causal_models.relations import ATTRIBUTES, Kind
from causal_models.spans import Span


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
        link = Link.from_row(row)
        return cls(cause=link.cause, effect=link.effect, signal=link.signal, kind=link.kind, **link.attributes)

    @property
    def spans(self) -> tuple[Span, Span]:
        return self.cause, self.effect

    def link_in(self, text: str) -> Link:
        """Raises `UserError` unless this could be a relation in `text`."""
        link = Link.from_json(asdict(self))
        try:
            link.check(text)
        except ValueError as error:
            raise UserError(f"This cannot be saved: {error}.") from error
        if link.signal and any(map(link.signal.touches, link.spans)):
            raise UserError("The signal must lie outside the cause and the effect.")
        for name, allowed in ATTRIBUTES.items():
            if link.kind == "stated" and name not in link.attributes:
                raise UserError(f"The {name} must be given. Choose from: {', '.join(allowed)}.")
        return link
