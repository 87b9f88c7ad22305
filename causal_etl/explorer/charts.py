"""The numbers of a timeline and of the heat map. Each is counted with the very filters that its link opens."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from sqlalchemy import Date, cast, column, func

from causal_etl.explorer.conditions import PUBLISHED
from causal_etl.explorer.filters import Filters
from causal_etl.explorer.matching import Matches
from causal_etl.explorer.periods import periods, unit_for
from causal_models.relations import METRICS

NAMED_DRIVERS = 7  # more colours than this cannot be told apart
SHADES = 5
ALL_GOOD_AND_BAD: list[dict[str, Any]] = [{}, {"polarity": "good"}, {"polarity": "bad"}]

_DRIVER = func.unnest(column("drivers"))


class Count(NamedTuple):
    stories: int
    quotes: Filters


class Series(NamedTuple):
    name: str
    colour: str  # a style sheet's
    narrowing: dict[str, Any]  # of the filters
    below: bool = False  # the axis


@dataclass(frozen=True, slots=True)
class Timeline:
    unit: str
    series: list[Series]
    rows: list[tuple[str, list[Count]]]


class Cell(NamedTuple):
    stories: int
    quotes: Filters
    shade: int


@dataclass(frozen=True, slots=True)
class HeatMap:
    drivers: list[str]
    metrics: list[str]
    cells: dict[tuple[str, str], Cell]


def counts(matches: Matches, narrowings: list[dict[str, Any]]) -> list[Count]:
    [stories] = matches.stories_by(narrowings=narrowings)
    return _linked(stories, matches.filters, narrowings)


def ranking(matches: Matches, name: str, narrowings: list[dict[str, Any]]) -> list[tuple[str, list[Count]]]:
    """Each value of the column and filter `name` that has any stories, with its counts. The largest come first."""
    counted = [row for row in matches.stories_by(column(name), narrowings=narrowings) if row[0] and any(row[1:])]
    return [
        (value, _linked(stories, matches.filters.but(**{name: value}), narrowings))
        for value, *stories in sorted(counted, key=lambda row: (-max(row[1:]), row[0]))
    ]


def timeline(matches: Matches, series: list[Series]) -> Timeline | None:
    if not (days := matches.days()):
        return None
    unit, filters = unit_for(*days), matches.filters
    start = cast(func.date_trunc(unit.name, PUBLISHED), Date)
    narrowings = [each.narrowing for each in series]
    stories = {row[0]: row[1:] for row in matches.stories_by(start, narrowings=narrowings) if row[0]}
    rows = []
    for first, last, label in periods(unit, min(stories), days[1]):
        within = filters.but(since=max(first, filters.since or date.min), until=min(last, filters.until or date.max))
        rows.append((label, _linked(stories.get(first, [0] * len(series)), within, narrowings)))
    return Timeline(unit.name, series, rows)


def driver_series(drivers: list[str]) -> list[Series]:
    series = [Series(name, f"series-{place}", {"driver": name}) for place, name in enumerate(drivers[:NAMED_DRIVERS])]
    if rest := drivers[NAMED_DRIVERS:]:
        series.append(Series("the rest", "flat-fill", {"driver": ",".join(rest)}))
    return series


def heat_map(matches: Matches) -> HeatMap:
    """Its drivers are all that the matches have, the commonest first."""
    counted = matches.stories_by(_DRIVER, column("metric"))
    totals: Counter[str] = Counter()
    for driver, _, stories in counted:
        totals[driver] += stories
    most = max([SHADES, *(stories for *_, stories in counted)])
    cells = {
        (driver, metric): Cell(
            stories,
            matches.filters.but(driver=driver, metric=metric),
            shade=1 + round((SHADES - 1) * math.log(stories, most) ** 2),
        )
        for driver, metric, stories in counted
        if metric
    }
    found = {metric for _, metric in cells}
    drivers = sorted(totals, key=lambda driver: (driver == "other", -totals[driver], driver))
    return HeatMap(drivers, [metric for metric in METRICS if metric in found], cells)


def _linked(stories: Sequence[int], filters: Filters, narrowings: list[dict[str, Any]]) -> list[Count]:
    return [Count(number, filters.but(**narrowing)) for number, narrowing in zip(stories, narrowings, strict=True)]
