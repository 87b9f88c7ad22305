"""What folders and buckets share: date partitions, name filters, and files that are still arriving."""

import gzip
import re
import time
import zlib
from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import Self

from pydantic import NonNegativeInt, field_validator, model_validator

from causal_etl.errors import NotReady
from causal_etl.sources.base import Context, Item, Source

DATE_CODE = re.compile("%[Ymd]")
# Hidden files, the work files of Spark and Office, and uploads that will be renamed when they are whole.
NOT_DATA = re.compile(
    r"(^|/)(\.|~\$|_temporary/|__MACOSX/|_SUCCESS$|_(started|committed)_|Thumbs\.db$|desktop\.ini$)"
    r"|(\.(part|partial|filepart|tmp|crdownload|_COPYING_)|_\$folder\$|/)$",
    re.IGNORECASE,
)
STILL_ARRIVING_SECONDS = 3600


@dataclass(frozen=True, slots=True, kw_only=True)
class ListedFile:
    """A file or an object, as listed."""

    relative: str
    location: str
    fingerprint: str
    modified: float
    copy: Callable[[Path], None]


class FileSource(Source):
    """A tree of files, perhaps partitioned by date."""

    include: tuple[str, ...] = ("*",)
    partition: str | None = None
    lookback_days: NonNegativeInt | None = None

    @field_validator("partition")
    @classmethod
    def _names_a_day(cls, partition: str) -> str:
        if set(DATE_CODE.findall(partition)) != {"%Y", "%m", "%d"}:
            raise ValueError('needs %Y, %m and %d, as in "dt=%Y-%m-%d/"')
        return partition.lstrip("/")

    @model_validator(mode="after")
    def _looks_back_over_partitions(self) -> Self:
        if self.lookback_days is not None and not self.partition:
            raise ValueError("lookback_days needs a partition")
        return self

    @property
    def lists_by_day(self) -> bool:
        return bool(self.partition)

    @abstractmethod
    def files(self, prefix: str) -> Iterator[ListedFile]:
        """The files whose relative paths start with the prefix."""

    def items(self, day: date | None, context: Context) -> Iterator[Item]:
        for prefix, pattern in self._partitions(day):
            for file in self.files(prefix):
                if pattern.match(file.relative) and self._includes(file.relative):
                    fetch = partial(_copy_whole, file)
                    yield Item(key=file.location, fingerprint=file.fingerprint, name=file.location, fetch=fetch)

    def _includes(self, relative: str) -> bool:
        names = (relative.lower(), relative.rpartition("/")[2].lower())
        return any(fnmatchcase(name, glob.lower()) for glob in self.include for name in names)

    def _partitions(self, day: date | None) -> list[tuple[str, re.Pattern[str]]]:
        """The prefixes to list, each with the pattern that its files must match."""
        partition = self.partition or ""
        fixed = DATE_CODE.split(partition)
        pattern = re.compile(r"\d+".join(map(re.escape, fixed)))
        if day:
            days = [day]
        elif self.lookback_days is not None:
            tomorrow = datetime.now(UTC).date() + timedelta(1)  # already today in Asia
            days = [tomorrow - timedelta(back) for back in range(self.lookback_days + 2)]
        else:
            return [(fixed[0], pattern)]
        return [(_fill(partition, each), pattern) for each in days]


def _fill(partition: str, day: date) -> str:
    return DATE_CODE.sub(lambda code: day.strftime(code[0]), partition)


def _copy_whole(file: ListedFile, target: Path) -> None:
    file.copy(target)
    # An old file that ends early is damaged rather than arriving, and the readers quarantine it.
    if time.time() - file.modified < STILL_ARRIVING_SECONDS and _is_cut_gzip(target):
        target.unlink()
        raise NotReady(f"{file.location} is a gzip file that ends early. It will be taken once it is whole.")


def _is_cut_gzip(path: Path) -> bool:
    plausible_size = 100 * path.stat().st_size  # no time is spent on a decompression bomb
    try:
        with gzip.open(path) as unpacked:
            unpacked.seek(plausible_size)
    except EOFError:
        return True
    except (gzip.BadGzipFile, zlib.error):
        pass
    return False
