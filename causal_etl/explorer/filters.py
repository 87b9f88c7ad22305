"""The search form, as it is kept in the URL."""

from datetime import date
from typing import Annotated, Any, Self
from urllib.parse import urlencode

from pydantic import BaseModel, Field, ValidationInfo, field_validator, model_validator

from causal_etl.explorer.context import Id, Words
from causal_models.relations import DIRECTIONS, DRIVERS, SINGLE_VALUED

CHOICES = {**SINGLE_VALUED, "driver": DRIVERS, "impact": DIRECTIONS, "polarity": ("good", "bad")}
UNKNOWN = "-"  # asks for the statements that have no value
PAGE_SIZE = 25
LAST_PAGE = 40

Day = Annotated[date, Field(ge=date(1000, 1, 1), le=date(2999, 12, 31))]


class Form(BaseModel, frozen=True, str_strip_whitespace=True):
    """Fields in a URL's query. A blank one is as good as none."""

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in given.items() if str(value).strip()}

    def but(self, **changes: Any) -> Self:
        """This form with some fields changed, from the first page."""
        first_page = {"page": 1} if "page" in type(self).model_fields else {}
        return self.model_copy(update=first_page | changes)

    def without(self, name: str) -> Self:
        return self.but(**{name: type(self).model_fields[name].default})

    @property
    def query(self) -> str:
        return urlencode(self.model_dump(exclude_defaults=True), doseq=True)


class Dates(Form, frozen=True):
    since: Day | None = None  # UTC days, both included
    until: Day | None = None

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.since and self.until and self.since > self.until:
            raise ValueError("From is later than To, so no day lies between them.")
        return self


class Filters(Dates, frozen=True):
    q: Words | None = None
    company: Words | None = None
    subject: Words | None = None  # an entity's id
    cause: Words | None = None  # likewise
    topic: Words | None = None
    undated: bool = False  # those alone
    driver: str | None = None  # or several, with commas between
    metric: str | None = None
    direction: str | None = None
    impact: str | None = None
    polarity: str | None = None
    modality: str | None = None
    kind: str | None = None
    run: Id | None = None
    page: int = Field(default=1, ge=1, le=LAST_PAGE)

    @field_validator("driver", "metric", "direction", "impact", "polarity", "modality", "kind")
    @classmethod
    def _known(cls, value: str | None, info: ValidationInfo) -> str | None:
        name = str(info.field_name)
        if value and not set(value.split(",") if name == "driver" else [value]) <= {*CHOICES[name], UNKNOWN}:
            raise ValueError(f"The {name} must be one of {', '.join(CHOICES[name])}.")
        return value
