"""What every source offers the pipeline: items to take, and the ways in which taking them can fail."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Annotated, ClassVar

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import Engine

from causal_etl.readers import ReadOptions


@dataclass(frozen=True, slots=True, kw_only=True)
class Item:
    """One file's worth of bytes that a source holds."""

    key: str  # unique within the source
    fingerprint: str  # changes when the bytes do
    name: str  # the file name or URL, for the readers
    fetch: Callable[[Path], None]  # writes all the bytes to the path, or raises SourceError


@dataclass(frozen=True, slots=True, kw_only=True)
class Context:
    """What a source may ask of whoever runs it."""

    last_taken: Callable[[str], str | None] = lambda key: None  # the fingerprint that a key was last taken with
    engine: Engine | None = None  # where workers meet to share a rate limit
    patient: bool = False  # nobody is watching, so a block that lifts by itself can be waited out


class Source(BaseModel):
    """One entry of the sources file."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    has_history: ClassVar[bool] = True

    name: Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$", max_length=100)]
    read: ReadOptions = ReadOptions()
    freshness_hours: Annotated[float, Field(gt=0, le=24 * 366)] | None = None

    @property
    def lists_by_day(self) -> bool:
        """False if it lists the same items whichever day is asked for."""
        return True

    @abstractmethod
    def items(self, day: date | None, context: Context) -> Iterator[Item]:
        """The day's items, or with no day the latest ones. Fetch each before asking for the next."""

    def verify(self, context: Context) -> None:
        """Raise SourceError for a fault that a sample of the first few items would not show."""
