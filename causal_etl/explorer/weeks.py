"""A week's news in short: the causes that are rising, and the entities whose moves were most explained."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, text

from causal_etl.analysis.digests import latest_day
from causal_etl.explorer.charts import ALL_GOOD_AND_BAD, Count, ranking
from causal_etl.explorer.filters import Filters
from causal_etl.explorer.matching import Matches
from causal_etl.explorer.periods import monday

MOST_RISING = 12
MOST_EXPLAINED = 8
MOST_SUBJECTS = 3
WEEKS_OF_HISTORY = 12

_EARLIEST = text("SELECT min(published_at)::date FROM causal.statements WHERE published_at >= :since")
_RISING = text("""
    SELECT topic, stories, usual FROM causal.topic_trends
    WHERE week = :week AND (usual IS NULL OR stories > greatest(usual, 1))
    ORDER BY surprise DESC NULLS LAST, stories DESC, topic LIMIT :most
""")
_HISTORY = text("""
    SELECT coalesce(own.stories, 0)
    FROM causal.topic_counts news LEFT JOIN causal.topic_counts own ON own.week = news.week AND own.topic = :topic
    WHERE news.topic IS NULL AND news.week <= :week ORDER BY news.week DESC LIMIT :weeks
""")
_YEARS = text("""
    SELECT DISTINCT CAST(extract(year FROM week + 3) AS integer) FROM causal.topic_counts
    WHERE topic IS NULL AND week <= now() ORDER BY 1
""")


class Rising(NamedTuple):
    topic: str
    stories: Count
    usual: float | None
    history: list[int]  # stories in each week that had news, up to this one
    subjects: list[str]  # of which it was most often said
    example: Row[Any] | None


@dataclass(frozen=True, slots=True)
class Week:
    first: date
    last: date
    earlier: date | None  # a day in the nearest week on each side that has news
    later: date | None
    rising: list[Rising]
    explained: list[tuple[str, list[Count]]]  # each entity with all its stories, the good and the bad

    @property
    def entities(self) -> list[str]:
        return [*(entity for entity, _ in self.explained), *(one for each in self.rising for one in each.subjects)]


def years_with_news(connection: Connection) -> list[int]:
    return list(connection.scalars(_YEARS))


def week_of(connection: Connection, day: date) -> Week:
    first = monday(day)
    last = first + timedelta(days=6)
    news = Matches(connection, Filters(modality="actual").but(since=first, until=last))
    return Week(
        first,
        last,
        earlier=latest_day(connection, first),
        later=connection.scalar(_EARLIEST, {"since": last + timedelta(days=1)}),
        rising=list(_rising(news, first)),
        explained=ranking(news, "subject", ALL_GOOD_AND_BAD)[:MOST_EXPLAINED],
    )


def _rising(news: Matches, week: date) -> Iterator[Rising]:
    quoted: list[str] = []
    for topic, stories, usual in news.connection.execute(_RISING, {"week": week, "most": MOST_RISING}).all():
        matches = news.but(topic=topic)
        history = news.connection.scalars(_HISTORY, {"topic": topic, "week": week, "weeks": WEEKS_OF_HISTORY}).all()
        subjects = [subject for subject, _ in ranking(matches, "subject", [{}])[:MOST_SUBJECTS]]
        if example := matches.clearest(but_not=quoted):
            quoted.append(example.quote)
        yield Rising(topic, Count(stories, matches.filters), usual, list(reversed(history)), subjects, example)
