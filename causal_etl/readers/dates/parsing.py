"""Dates as people and programs write them. What is missing or ambiguous is never made up."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cached_property
from typing import NamedTuple
from zoneinfo import ZoneInfo

from dateutil import parser

from causal_etl.documents import Precision
from causal_etl.readers.dates.zones import NEW_YORK, is_called, split_date, zone_named
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.options import ReadOptions

_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:[\d:.]+(Z|[+-]\d\d:?\d\d)?)?")
_NUMERIC = re.compile(r"(?<![\d:./-])(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d/.-])")
_ORDER = re.compile(r"(?<![a-z/.-])(?:(?P<day>dd?\W?mm?)|mm?\W?dd?)\W?yy", re.I)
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
        (r" ?\((?![A-Za-z ]* Time\)|New York|London|Eastern)[A-Za-z ]*\)$", ""),
        (r"\b(GMT|UTC) ?(?=[+-]\d)", ""),  # dateutil would flip the sign, as POSIX does
        (r"\b([ap])\.m\.?", r"\1m"),
        (r"\b(\d\d?)\.(\d\d ?[ap]m)", r"\1:\2"),
        (r"(\d{4}|-\d\d),? ([01]?\d|2[0-3])[h.]([0-5]\d)\b(?![.:])", r"\1 \2:\3"),
        (r"^(\d{4}-\d\d-\d\d) (\d\d)(\d\d)\b", r"\1 \2:\3"),
        (r"\b(Tue|Thu)(s|rs?)\b", r"\1"),
        (r"^(\d{8})(\d{4}|\d{6})$", r"\1T\2"),
    ]
]
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WEEKDAY = re.compile(rf"\b({'|'.join(_WEEKDAYS)})", re.I)
_MIDNIGHT = time()  # how databases, spreadsheets and many vendors write a day
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EXCEL_EPOCH = datetime.fromisoformat("1899-12-30")
_PROBES = (datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2004-03-03"))


class Moment(NamedTuple):
    at: datetime  # UTC; a day with no time is its midnight
    precision: Precision
    zone_assumed: bool = False

    @property
    def latest(self) -> datetime:
        """The end of a day with no time, so that a change is never taken as known before it was made."""
        return self.at + timedelta(days=1, seconds=-1) if self.precision == "day" else self.at


class Dates:
    """Reads one file's dates. `column` is asked for all of them only when one cannot be settled alone."""

    def __init__(self, options: ReadOptions, column: Callable[[], Iterable[object]] = tuple) -> None:
        self._options = options
        self._column = column
        self._zone = ZoneInfo(options.timezone or "UTC")

    def read(self, value: object, zone: tzinfo | None = None) -> Moment:
        """`zone` is for a time that states none, and comes before the `timezone` setting."""
        try:
            found = self._parse(value)
            if not 1800 <= found.year <= 2200:
                raise ValueError(found)
            if isinstance(found, datetime) and (local := self._as_local_midnight(found)) and self._column_is_days:
                found = local
            if not isinstance(found, datetime) or found.time() == _MIDNIGHT:
                return Moment(datetime(found.year, found.month, found.day, tzinfo=UTC), "day")
            stated = found.tzinfo or zone
            name = (stated and stated.tzname(None)) or ""
            if name and is_called(self._zone, name):
                return Moment(_in_utc(found.replace(tzinfo=None), self._zone), "time")
            is_unsure = name == "IST" or not (stated or self._options.timezone)  # Ireland and Israel are behind India
            return Moment(_in_utc(found, zone or self._zone), "time", is_unsure)
        except (ValueError, ArithmeticError):
            raise Unreadable(
                "bad_date",
                f"{str(value)[:80]!r} is not a date with a day, a month and a year. "
                "Set `date_format`, or map `published_at` to another column or to none.",
            ) from None

    def read_or_none(self, value: object, zone: tzinfo | None = None) -> Moment | None:
        try:
            return self.read(value, zone) if value else None
        except Unreadable:
            return None

    def as_headed(self, label: str) -> "Dates":
        """For a column whose name gives the order, as "Date (dd/mm/yyyy)" does."""
        order = _ORDER.search(label)
        if not order or self._options.day_first is not None:
            return self
        return Dates(self._options.model_copy(update={"day_first": bool(order["day"])}), self._column)

    def states_zone(self, value: object) -> bool:
        """Of a value that `read` has taken."""
        found = self._parse(value)
        return isinstance(found, datetime) and found.tzinfo is not None

    def _parse(self, value: object) -> date:
        if isinstance(value, date):
            return value
        text = " ".join(str(value).split())
        if dotnet := re.fullmatch(r"/Date\((\d+)(?:[+-]\d{4})?\)/", text):  # the number is in UTC
            text = dotnet[1]
        if len(text) > 100:
            raise ValueError(text)
        if pattern := self._options.date_format:
            found = datetime.strptime(text, pattern)  # noqa: DTZ007
            return found if re.search("%[HIcX]", pattern) else found.date()
        if _ISO.fullmatch(text):
            with suppress(ValueError):
                return datetime.fromisoformat(text)
        if re.fullmatch(r"\d{5}([.,]\d+)?", text):
            found = _EXCEL_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86400))
            return found.date() if text.isdigit() else found
        if epoch := re.fullmatch(r"(?!(?:19|20)\d{10}$)(\d{9,10})((?:\d{3}){0,3})(\.\d+)?", text):
            return _EPOCH + timedelta(seconds=float(text) / 10 ** len(epoch[2]))
        if re.fullmatch(r"\d{6}", text):  # 240102 has three readings
            raise ValueError(text)
        for spelling, replacement in _RESPELLINGS:
            text = spelling.sub(replacement, text)
        text, zone = split_date(text)
        found = _written(_NUMERIC.sub(self._as_iso, text).strip())
        return found.replace(tzinfo=found.tzinfo or zone) if _CLOCK.search(text) else found.date()

    def _as_iso(self, match: re.Match[str]) -> str:
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        year = year if year > 99 else year + (2000 if year < 69 else 1900)
        day_first = self._options.day_first
        if day_first is None and (max(first, second) > 12 or first == second):
            day_first = first > 12
        if day_first is None and (weekday := _WEEKDAY.search(match.string)):
            orders = {True: date(year, second, first), False: date(year, first, second)}
            fitting = [order for order, day in orders.items() if _WEEKDAYS[day.weekday()] == weekday[1].lower()]
            day_first = fitting[0] if len(fitting) == 1 else None
        if day_first is None:
            day_first = self._column_is_day_first
        if day_first is None and match[2] != ".":  # nobody who writes dates with dots puts the month first
            raise Unreadable(
                "ambiguous_date",
                f"{match[0]!r} could be day-first or month-first, and the other dates do not settle it. "
                "Set `day_first` to true or false (--day-first or --month-first).",
            )
        month, day = (first, second) if day_first is False else (second, first)
        return date(year, month, day).isoformat()

    @cached_property
    def _column_is_day_first(self) -> bool | None:
        matches = filter(None, (_NUMERIC.search(value) for value in self._column() if isinstance(value, str)))
        pairs = ((int(match[1]), int(match[3])) for match in matches)
        orders = {first > 12 for first, second in pairs if min(first, second) <= 12 < max(first, second) <= 31}
        return orders.pop() if len(orders) == 1 else None

    def _as_local_midnight(self, found: datetime) -> datetime | None:
        """A time in UTC as the midnight that it is in New York, or in the zone of the `timezone` setting."""
        if found.second or found.minute % 30 or found.utcoffset() != timedelta() or found.time() == _MIDNIGHT:
            return None
        times = (found.astimezone(zone) for zone in (self._zone, NEW_YORK))
        return next((local for local in times if local.time() == _MIDNIGHT), None)

    @cached_property
    def _column_is_days(self) -> bool:
        """Whether every date is a local midnight, as when a vendor converts bare days to UTC."""
        count = 0
        for value in filter(None, self._column()):
            with suppress(ValueError, ArithmeticError, Unreadable):
                found = self._parse(value)
                if not (isinstance(found, datetime) and self._as_local_midnight(found)):
                    return False
                count += 1
        return count > 1


def _in_utc(found: datetime, zone: tzinfo) -> datetime:
    """Of the two times that a clock shows when it goes back, the later."""
    if found.tzinfo:
        return found.astimezone(UTC)
    return max(found.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1))


def _written(text: str) -> datetime:
    if _ISO.fullmatch(text):
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    # dateutil fills gaps from a default, so two defaults that agree prove there were none.
    one, other = (parser.parse(text, default=probe, tzinfos=_zone) for probe in _PROBES)
    if one != other:
        raise ValueError(text)
    return one


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    zone = zone_named(name) if name else None
    if name and not zone:
        raise ValueError(name)
    return zone
