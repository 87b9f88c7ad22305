"""The settings that a source or the command line can give the readers."""

from typing import Literal
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, field_validator

Role = Literal["id", "title", "text", "summary", "url", "published_at", "updated_at", "publisher", "tickers"]


class ReadOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    columns: dict[Role, str] = {}  # the column or dotted JSON path for a role; "" leaves the role empty
    day_first: bool | None = None  # how to read 01/02/2024 when its column does not settle it
    date_format: str | None = None  # a strptime pattern, for dates that nothing else reads
    timezone: str | None = None  # of times that state none; otherwise they are stored as UTC, and marked
    encoding: str | None = None
    publisher: str | None = None  # of records that name none
    ids_are_global: bool = False  # the id column identifies a record across files

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str | None) -> str | None:
        try:
            ZoneInfo("UTC" if name is None else name)
        except (KeyError, ValueError, OSError):
            raise ValueError(f"{name!r} is not a time zone; use a name such as America/New_York") from None
        return name

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            "".encode(name or "utf-8")
        except LookupError:
            raise ValueError(f"{name!r} is not an encoding; use a name such as cp1252") from None
        return name
