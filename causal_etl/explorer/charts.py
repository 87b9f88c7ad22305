"""Lays a tally out as columns over time and as a heat map. The templates draw them."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from causal_etl.explorer.counts import Count, Tally, monday
from causal_etl.explorer.filters import Filters
from causal_models.relations import METRICS

NAMED_DRIVERS = 7  # more colours than this cannot be told apart
MOST_COLUMNS = 60
SHADES = 5


class Block(NamedTuple):
    driver: str | None  # None for the rest together
    stories: int
    below: int


class Column(NamedTuple):
    start: date
    blocks: list[Block]
    quotes: Filters


@dataclass(frozen=True, slots=True)
class Timeline:
    drivers: list[str | None]
    columns: list[Column]
    days: int  # in each column
    top: int  # of the axis


class Cell(NamedTuple):
    stories: int
    up: int
    down: int
    shade: int
    quotes: Filters


@dataclass(frozen=True, slots=True)
class HeatMap:
    drivers: list[str]
    metrics: list[str]
    cells: dict[tuple[str, str], Cell]


def timeline(tally: Tally, chosen: Filters) -> Timeline | None:
    rows = [row for row in tally.rows if chosen.driver in (None, row.driver) and chosen.metric in (None, row.metric)]
    if not rows:
        return None
    first, last = min(row.day for row in rows), max(row.day for row in rows)
    days = 1
    if tally.weekly or (last - first).days >= MOST_COLUMNS:
        first = monday(first)
        days = 7 * ((last - first).days // (7 * MOST_COLUMNS) + 1)

    totals: Counter[str] = Counter()
    for row in rows:
        totals[row.driver] += row.stories
    named = _commonest(totals)[:NAMED_DRIVERS]
    counts: Counter[tuple[int, str | None]] = Counter()
    for row in rows:
        counts[(row.day - first).days // days, row.driver if row.driver in named else None] += row.stories

    drivers: list[str | None] = [*named, None] if len(totals) > len(named) else [*named]
    columns = []
    for place in range((last - first).days // days + 1):
        start = first + timedelta(days=place * days)
        since = max(start, tally.filters.since or date.min)
        until = min(start + timedelta(days=days - 1), tally.filters.until or date.max)
        blocks, below = [], 0
        for driver in drivers:
            if stories := counts[place, driver]:
                blocks.append(Block(driver, stories, below))
                below += stories
        quotes = tally.filters.but(since=since, until=until, driver=chosen.driver, metric=chosen.metric)
        columns.append(Column(start, blocks, quotes))
    tallest = max(sum(block.stories for block in column.blocks) for column in columns)
    return Timeline(drivers, columns, days, _round_up(tallest))


def heat_map(tally: Tally) -> HeatMap | None:
    groups: dict[tuple[str, str], list[Count]] = defaultdict(list)
    totals: Counter[str] = Counter()
    for row in tally.rows:
        if row.metric:
            groups[row.driver, row.metric].append(row)
            totals[row.driver] += row.stories
    if not groups:
        return None
    stories = {place: sum(row.stories for row in rows) for place, rows in groups.items()}
    most = max(SHADES, *stories.values())
    cells = {
        (driver, metric): Cell(
            stories[driver, metric],
            up=sum(row.up for row in rows),
            down=sum(row.down for row in rows),
            shade=1 + round((SHADES - 1) * math.log(stories[driver, metric], most) ** 2),
            quotes=tally.filters.but(driver=driver, metric=metric),
        )
        for (driver, metric), rows in groups.items()
    }
    found = {metric for _, metric in cells}
    return HeatMap(_commonest(totals), [metric for metric in METRICS if metric in found], cells)


def _commonest(totals: Counter[str]) -> list[str]:
    return sorted(totals, key=lambda driver: (driver == "other", -totals[driver], driver))


def _round_up(value: int) -> int:
    """A round number whose half is whole."""
    step = max(2, 10 ** (len(str(value)) - 1))
    return math.ceil(value / step) * step
