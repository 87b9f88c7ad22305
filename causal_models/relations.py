"""What a model finds, and the vocabulary of its attributes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from causal_models.spans import Span

Kind = Literal["stated", "quantified"]
Labels = Mapping[str, Sequence[str]]  # each attribute's possible values

KINDS: tuple[Kind, ...] = ("stated", "quantified")
MODALITIES = ("actual", "forecast", "hypothetical", "negated")
ROLES = ("drives", "offsets")
DIRECTIONS = ("up", "down", "none")
METRICS = (
    "revenue", "profit", "margin", "cost", "cash_debt", "volume", "share_price", "market_price", "rates", "economy",
    "tax", "action", "other",
)  # fmt: skip
DRIVERS = (
    "demand", "pricing", "costs", "currency", "rates", "commodities", "deals", "operations", "supply", "tax",
    "regulation", "geopolitics", "economy", "disaster", "competition", "results", "financing", "accounting", "other",
)  # fmt: skip
ATTRIBUTES: Labels = {
    "modality": MODALITIES, "role": ROLES, "direction": DIRECTIONS, "metric": METRICS, "drivers": DRIVERS,
}  # fmt: skip
MANY_VALUED = frozenset({"drivers"})
SINGLE_VALUED: Labels = {"kind": KINDS} | {name: known for name, known in ATTRIBUTES.items() if name not in MANY_VALUED}


def values_of(attribute: str, given: Any) -> Sequence[str]:
    """What was given for an attribute, as a list, whether it takes one value or many."""
    return () if not given else given if attribute in MANY_VALUED else [given]


class Candidate(NamedTuple):
    """A sentence that the classifier sends on to the extractors. Plain values, so it can be staged as JSON."""

    kind: Kind
    sentence: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Relation:
    """One cause and its effect. Offsets count code points in the text that was given."""

    kind: Kind
    cause: str
    effect: str
    signal: str | None
    cause_start: int
    cause_end: int
    effect_start: int
    effect_end: int
    signal_start: int | None
    signal_end: int | None
    quote_start: int  # the whole sentences that hold both spans
    quote_end: int
    previous_start: int | None  # the sentence before the quote
    previous_end: int | None
    modality: str | None
    role: str | None
    direction: str | None
    metric: str | None
    drivers: tuple[str, ...]
    confidence: float
    repeats_stated: bool = False  # a quantified relation that a stated one already covers

    @property
    def spans(self) -> tuple[Span, Span]:
        return Span(self.cause_start, self.cause_end), Span(self.effect_start, self.effect_end)
