"""The things that analysts count by."""

from typing import Literal, NamedTuple

from causal_models.spans import Span

EntityType = Literal["company", "commodity", "currency", "index", "rate", "country", "institution", "sector"]


class Entity(NamedTuple):
    """A row of the `entities` view. Only a company has the last four fields."""

    id: str  # "company:META", "currency:JPY"
    type: EntityType
    name: str | None
    ticker: str | None = None
    cik: int | None = None
    sic: int | None = None
    sector: str | None = None  # the id of a sector: "sector:retail"


class Links(NamedTuple):
    """The entities of one relation."""

    subject: Entity | None
    cause_entities: tuple[Entity, ...]
    effect_entities: tuple[Entity, ...]  # with the subject, though the effect may only imply it
    cik: int | None  # the subject's on the document's date, which is never a later successor's


class Mention(NamedTuple):
    """A place where a text names an entity."""

    span: Span
    entity: Entity
