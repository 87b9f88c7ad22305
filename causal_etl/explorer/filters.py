"""The search form, as it is kept in the URL."""

from datetime import date
from typing import Annotated, Any
from urllib.parse import urlencode

from pydantic import BaseModel, Field, ValidationInfo, field_validator, model_validator

from causal_etl.enrich.labels import ATTRIBUTES
from causal_etl.explorer.context import Words
from causal_models.relations import DIRECTIONS, DRIVERS

CHOICES = {**ATTRIBUTES, "driver": DRIVERS, "impact": DIRECTIONS}
PAGE_SIZE = 25
LAST_PAGE = 40

Day = Annotated[date, Field(ge=date(1000, 1, 1), le=date(2999, 12, 31))]


class Filters(BaseModel, frozen=True, str_strip_whitespace=True):
    q: Words | None = None
    company: Words | None = None
    since: Day | None = None  # UTC days, both included
    until: Day | None = None
    driver: str | None = None
    metric: str | None = None
    direction: str | None = None
    impact: str | None = None
    modality: str | None = None
    kind: str | None = None
    page: int = Field(1, ge=1, le=LAST_PAGE)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in given.items() if str(value).strip()}

    @field_validator("driver", "metric", "direction", "impact", "modality", "kind")
    @classmethod
    def _known(cls, value: str | None, info: ValidationInfo) -> str | None:
        allowed = CHOICES[str(info.field_name)]
        if value and value not in allowed:
            raise ValueError(f"must be one of {', '.join(allowed)}")
        return value

    def but(self, **changes: Any) -> "Filters":
        """These filters with some changed, from the first page."""
        return self.model_copy(update={"page": 1} | changes)

    @property
    def query(self) -> str:
        return urlencode(self.model_dump(exclude_defaults=True))
