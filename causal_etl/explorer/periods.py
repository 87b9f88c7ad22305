"""Cutting a stretch of time into the days, weeks, months, quarters or years that a timeline shows."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

MOST_PERIODS = 64


class Unit(NamedTuple):
    name: str  # as date_trunc has it
    days: int  # roughly
    step: relativedelta
    label: str


WEEK = Unit("week", 7, relativedelta(weeks=1), "{day.day} {day:%b %Y}")
_UNITS = (
    WEEK._replace(name="day", days=1, step=relativedelta(days=1)),
    WEEK,
    Unit("month", 30, relativedelta(months=1), "{day:%b %Y}"),
    Unit("quarter", 91, relativedelta(months=3), "Q{quarter} {day.year}"),
    Unit("year", 365, relativedelta(years=1), "{day.year}"),
)


class Period(NamedTuple):
    first: date
    last: date
    label: str


def unit_for(first: date, last: date) -> Unit:
    return next((unit for unit in _UNITS if (last - first).days < unit.days * MOST_PERIODS), _UNITS[-1])


def periods(unit: Unit, first: date, last: date) -> Iterator[Period]:
    """Whole periods, from the one that starts on `first` to the one that holds `last`."""
    while first <= last:
        following = first + unit.step
        yield Period(first, following - timedelta(days=1), unit.label.format(day=first, quarter=(first.month + 2) // 3))
        first = following


def monday(day: date) -> date:
    return day - timedelta(days=day.weekday())
