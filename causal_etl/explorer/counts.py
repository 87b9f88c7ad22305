"""The counts behind the charts: stories by date, driver, metric and impact, as `driver_trends` counts them."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, text

from causal_etl.explorer.filters import Filters
from causal_etl.explorer.matching import Matches

MOST_STATEMENTS = 5000  # past this many, counting them one by one would be felt
DEFAULT_WEEKS = 26

_OF_STATEMENTS = text("""
    SELECT day, driver, metric, count(*), count(*) FILTER (WHERE impact = 'up'), count(*) FILTER (WHERE impact = 'down')
    FROM (
        SELECT min(published_at AT TIME ZONE 'UTC')::date AS day, driver, metric, impact
        FROM causal.statements, unnest(drivers) AS driver
        WHERE statement_id = ANY(:ids) AND published_at IS NOT NULL
        GROUP BY story_id, ticker, driver, metric, impact
    ) stories GROUP BY day, driver, metric
""")
_LAST_WEEK = text("SELECT max(week) FROM causal.driver_trends WHERE :ticker IS NULL OR ticker = :ticker")
_OF_WEEKS = text("""
    SELECT week, driver, metric, sum(stories),
        coalesce(sum(stories) FILTER (WHERE impact = 'up'), 0), coalesce(sum(stories) FILTER (WHERE impact = 'down'), 0)
    FROM causal.driver_trends
    WHERE week BETWEEN :since AND :until
        AND (:ticker IS NULL OR ticker = :ticker) AND (:impact IS NULL OR impact = :impact)
    GROUP BY week, driver, metric
""")


class Count(NamedTuple):
    day: date
    driver: str
    metric: str | None
    stories: int
    up: int
    down: int


@dataclass(frozen=True, slots=True)
class Tally:
    rows: list[Count]
    filters: Filters  # lead to the quotes that were counted
    weekly: bool = False  # each row's day is a Monday, and stands for its week
    newest: int | None = None  # how many statements were counted, if not all


def tally(connection: Connection, asked: Filters) -> Tally:
    """Counts every driver and metric, so that the heat map stays whole while one cell is chosen."""
    filters = asked.but(driver=None, metric=None, modality=asked.modality or "actual", kind=asked.kind or "stated")
    matches = Matches(connection, filters)
    ids = matches.some(MOST_STATEMENTS + 1)
    if len(ids) <= MOST_STATEMENTS:
        return Tally(_count(connection, ids), filters)
    if weekly := _from_trends(matches, filters):
        return weekly
    rows = _count(connection, matches.newest(MOST_STATEMENTS))
    return Tally(rows, filters.but(since=min((row.day for row in rows), default=None)), newest=MOST_STATEMENTS)


def monday(day: date) -> date:
    return day - timedelta(days=day.weekday())


def _count(connection: Connection, ids: list[int]) -> list[Count]:
    return [Count(*row) for row in connection.execute(_OF_STATEMENTS, {"ids": ids})]


def _from_trends(matches: Matches, filters: Filters) -> Tally | None:
    """Whole weeks from `driver_trends`, if it knows all that the filters ask about."""
    companies = matches.companies
    if filters.q or filters.direction or (filters.modality, filters.kind) != ("actual", "stated"):
        return None
    if companies and len(companies.tickers) != 1:
        return None
    values = {"ticker": companies and companies.tickers[0], "impact": filters.impact}
    if not (last := filters.until or matches.connection.scalar(_LAST_WEEK, values)):
        return None
    since = monday(filters.since or last - timedelta(weeks=DEFAULT_WEEKS - 1))
    until = monday(last) + timedelta(days=6)
    rows = matches.connection.execute(_OF_WEEKS, values | {"since": since, "until": until})
    return Tally([Count(*row) for row in rows], filters.but(since=since, until=until), weekly=True)
