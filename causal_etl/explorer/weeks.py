"""A week's news in short: the causes that are rising, and the entities whose moves were most explained."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, text

from causal_etl.explorer.charts import ALL_GOOD_AND_BAD, Count, ranking
from causal_etl.explorer.filters import Filters
from causal_etl.explorer.matching import Matches
from causal_etl.explorer.periods import monday

MOST_RISING = 12
MOST_EXPLAINED = 8
WEEKS_OF_HISTORY = 12

# A date in the future is a misreading, and must not become the home page.
_LATEST = text("SELECT max(published_at)::date FROM causal.statements WHERE published_at < least(:before, now())")
_EARLIEST = text("SELECT min(published_at)::date FROM causal.statements WHERE published_at >= :since")
_RISING = text("""
    SELECT topic, stories, usual FROM causal.topic_trends
    WHERE week = :week AND (usual IS NULL OR stories > greatest(usual, 1))
    ORDER BY surprise DESC NULLS LAST, stories DESC, topic LIMIT :most
""")
_HISTORY = text("SELECT week, stories FROM causal.topic_trends WHERE topic = :topic AND week BETWEEN :first AND :week")


class Rising(NamedTuple):
    topic: str
    stories: Count
    usual: float | None
    history: list[int]  # stories in each week, up to this one
    example: Row[Any] | None


@dataclass(frozen=True, slots=True)
class Week:
    first: date
    last: date
    earlier: date | None  # a day in the nearest week on each side that has news
    later: date | None
    rising: list[Rising]
    explained: list[tuple[str, list[Count]]]  # each entity with all its stories, the good and the bad


def latest_day(connection: Connection, before: date | None = None) -> date | None:
    day: date | None = connection.scalar(_LATEST, {"before": before})
    return day


def week_of(connection: Connection, day: date) -> Week:
    first = monday(day)
    last = first + timedelta(days=6)
    news = Matches(connection, Filters(modality="actual").but(since=first, until=last))
    trends = connection.execute(_RISING, {"week": first, "most": MOST_RISING}).all()
    return Week(
        first,
        last,
        earlier=latest_day(connection, first),
        later=connection.scalar(_EARLIEST, {"since": last + timedelta(days=1)}),
        rising=[_rising(news.but(topic=trend.topic), trend, first) for trend in trends],
        explained=ranking(news, "subject", ALL_GOOD_AND_BAD)[:MOST_EXPLAINED],
    )


def _rising(matches: Matches, trend: Row[Any], week: date) -> Rising:
    weeks = [week - timedelta(weeks=back) for back in reversed(range(WEEKS_OF_HISTORY))]
    counted = matches.connection.execute(_HISTORY, {"topic": trend.topic, "first": weeks[0], "week": week})
    stories = defaultdict(int, {row.week: row.stories for row in counted})
    history = [stories[each] for each in weeks]
    return Rising(trend.topic, Count(trend.stories, matches.filters), trend.usual, history, matches.surest())
