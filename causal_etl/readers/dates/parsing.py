"""Dates as people and programs write them. What is missing or ambiguous is never made up."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cached_property
from typing import NamedTuple
from zoneinfo import ZoneInfo

from dateutil import parser

from causal_etl.documents import Precision
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.options import ReadOptions

_HOURS = {
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "BRT": -3},
    **{"UTC": 0, "UT": 0, "GMT": 0, "Z": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3},
    **{"SAST": 2, "MSK": 3, "IST": 5.5, "SGT": 8, "HKT": 8, "JST": 9, "KST": 9, "AWST": 8, "AEST": 10, "AEDT": 11},
    **{"NZST": 12, "NZDT": 13},
}
_REGIONS = {"ET": "America/New_York", "CT": "America/Chicago", "MT": "America/Denver", "PT": "America/Los_Angeles"}
_NUMERIC = re.compile(r"(?<![\d:./-])(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d/.-])")
_CLOCK = re.compile(r"\d:\d\d|\dT\d|\d ?[ap]\.?m\b", re.I)
_ZONED = r"\dZ|\b(?-i:[A-Z]{1,3}T|UTC)|:\d\d(?:\.\d+)? ?(?:GMT|UTC)?[+-][\d:]+"
_RESPELLINGS = [
    (re.compile(pattern, re.I), replacement)
    for pattern, replacement in [
        (r"^((last |first )?(published|updated|posted|date)( on)?:? |')", ""),
        (r" [—–|•·@-] ", " "),
        # What is in brackets may go only if it is not the one thing that gives the zone.
        (rf"({_ZONED}) ?(\([A-Za-z ]*\)|\[[\w/]+\])$", r"\1"),
        (r"(:\d\d(?: ?[ap]\.?m\.?)?) ?\(((?-i:[A-Z]{2,4}))\)$", r"\1 \2"),
        (r" ?\((?![A-Za-z ]* Time\))[A-Za-z ]*\)$", ""),
        (r"\b(GMT|UTC) ?(?=[+-]\d)", ""),  # dateutil would flip the sign, as POSIX does
        (r"\b([ap])\.m\.?", r"\1m"),
        (r"\b(\d\d?)\.(\d\d ?[ap]m)", r"\1:\2"),
        (r"\b(Tues|Thurs?)\b", ""),
        (r"^(\d{8})(\d{4}|\d{6})$", r"\1T\2"),
    ]
]
_BARE_MIDNIGHT = time()  # with no zone, it is how pandas and databases export a day
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EXCEL_EPOCH = datetime.fromisoformat("1899-12-30")
_PROBES = (datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2004-03-03"))


class Moment(NamedTuple):
    at: datetime  # UTC; a day with no time is its midnight
    precision: Precision

    @property
    def latest(self) -> datetime:
        """The end of a day with no time, so that a change is never taken as known before it was made."""
        return self.at + timedelta(days=1, seconds=-1) if self.precision == "day" else self.at


class Dates:
    """Reads one file's dates. `column` is asked for all of them only if one could be day-first or month-first."""

    def __init__(self, options: ReadOptions, column: Callable[[], Iterable[object]] = tuple) -> None:
        self._options = options
        self._column = column

    def read(self, value: object) -> Moment:
        try:
            found = self._parse(value)
            if not 1800 <= found.year <= 2200:
                raise ValueError(found)
            if not isinstance(found, datetime) or found.timetz() == _BARE_MIDNIGHT:
                return Moment(datetime(found.year, found.month, found.day, tzinfo=UTC), "day")
            return Moment(
                found.replace(tzinfo=found.tzinfo or ZoneInfo(self._options.timezone)).astimezone(UTC), "time"
            )
        except (ValueError, ArithmeticError):
            raise Unreadable(
                "bad_date",
                f"{str(value)[:80]!r} is not a date with a day, a month and a year. "
                "Set `date_format`, or map `published_at` to another column or to none.",
            ) from None

    def read_or_none(self, value: object) -> Moment | None:
        try:
            return self.read(value) if value else None
        except Unreadable:
            return None

    def _parse(self, value: object) -> date:
        if isinstance(value, date):
            return value
        text = " ".join(str(value).split())
        if len(text) > 100:
            raise ValueError(text)
        if pattern := self._options.date_format:
            found = datetime.strptime(text, pattern)  # noqa: DTZ007
            return found if re.search("%[HIcX]", pattern) else found.date()
        if re.fullmatch(r"\d{5}([.,]\d+)?", text):
            found = _EXCEL_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86400))
            return found.date() if text.isdigit() else found
        if epoch := re.fullmatch(r"(?!(?:19|20)\d{10}$)(\d{9,10})((?:\d{3}){0,3})(\.\d+)?", text):
            return _EPOCH + timedelta(seconds=float(text) / 10 ** len(epoch[2]))
        if re.fullmatch(r"\d{6}", text):  # 240102 has three readings
            raise ValueError(text)
        for spelling, replacement in _RESPELLINGS:
            text = spelling.sub(replacement, text)
        found = _written(_NUMERIC.sub(self._as_iso, text).strip())
        return found if _CLOCK.search(text) else found.date()

    def _as_iso(self, match: re.Match[str]) -> str:
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        day_first = self._options.day_first
        if day_first is None:
            day_first = first > 12 if max(first, second) > 12 or first == second else self._column_is_day_first
        if day_first is None and match[2] != ".":  # nobody who writes dates with dots puts the month first
            raise Unreadable(
                "ambiguous_date",
                f"{match[0]!r} could be day-first or month-first, and the other dates do not settle it. "
                "Set `day_first` to true or false (--day-first or --month-first).",
            )
        month, day = (first, second) if day_first is False else (second, first)
        return date(year if year > 99 else year + (2000 if year < 69 else 1900), month, day).isoformat()

    @cached_property
    def _column_is_day_first(self) -> bool | None:
        matches = filter(None, (_NUMERIC.search(value) for value in self._column() if isinstance(value, str)))
        pairs = ((int(match[1]), int(match[3])) for match in matches)
        orders = {first > 12 for first, second in pairs if min(first, second) <= 12 < max(first, second) <= 31}
        return orders.pop() if len(orders) == 1 else None


def _written(text: str) -> datetime:
    if re.match(r"\d{4}-\d\d-\d\d([T ][\d:.]+(Z|[+-]\d\d:?\d\d)?)?$", text):
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            pass
    # dateutil fills gaps from a default, so two defaults that agree prove there were none.
    one, other = (parser.parse(text, default=probe, tzinfos=_zone) for probe in _PROBES)
    if one != other:
        raise ValueError(text)
    return one


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    if name in _REGIONS:
        return ZoneInfo(_REGIONS[name])
    if name and name not in _HOURS:
        raise ValueError(name)
    return timezone(timedelta(hours=_HOURS[name])) if name else None
