"""Finds and counts the statements that match the filters, by routes that stay short however large the warehouse is."""

from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, date, timedelta
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    Select,
    Subquery,
    and_,
    any_,
    column,
    func,
    literal,
    select,
    table,
    text,
    true,
)

from causal_etl.analysis.suggestions import Suggestion
from causal_etl.explorer.conditions import PUBLISHED, content, scope
from causal_etl.explorer.filters import LAST_PAGE, PAGE_SIZE, Filters
from causal_etl.explorer.things import companies_like

MOST_LISTED = PAGE_SIZE * LAST_PAGE
MOST_COUNTED = 25_000  # statements. Past this many, counting their stories would be felt

_STATEMENTS = table("statements", schema="causal")
_DETAILS = table("statement_details", schema="causal")
_CAUSE_EFFECTS = table("cause_effects", schema="causal")
_ID: ColumnElement[int] = column("statement_id")
_STORY: ColumnElement[str] = column("story_id")
_STORIES = func.count(_STORY.distinct())
# Not by statement_id, which feedback changes: a row keeps its place when it is marked.
_TIES: list[ColumnElement[Any]] = [
    column("document_id").desc(),
    *map(column, ("effect_start", "cause_start", "effect_end", "cause_end")),
]
_NEWEST_FIRST = [PUBLISHED.desc().nulls_last(), *_TIES]
_RECENT_ROWS_PER_MATCH = 1000
_RECENT_ROWS = 200_000


class Total(NamedTuple):
    statements: int
    stories: int
    is_whole: bool  # or else there are more


class Matches:
    def __init__(self, connection: Connection, filters: Filters, company: Suggestion | None = None) -> None:
        self.connection, self.filters, self.company = connection, filters, company
        if filters.company and not company:
            self.company = next(iter(companies_like(connection, filters.company)), None)
        self._scope = [column("shown"), *scope(filters, self.company)]  # some indexes hold only what is shown
        self._conditions = [*self._scope, *content(filters)]
        # With a LIMIT the planner bets on meeting matches early in the table, and reads all of it when there are none.
        connection.execute(text("SET LOCAL enable_seqscan = off"))

    def but(self, **changes: Any) -> "Matches":
        return Matches(self.connection, self.filters.but(**changes), self.company)

    def total(self) -> Total:
        some = self._select(_STORY).limit(MOST_COUNTED + 1).subquery()
        statements, stories = self.connection.execute(select(func.count(), _STORIES).select_from(some)).one()
        return Total(min(statements, MOST_COUNTED), stories, statements <= MOST_COUNTED)

    def stories_by(
        self, *keys: ColumnElement[Any], narrowings: Sequence[dict[str, Any]] = ({},)
    ) -> Sequence[Sequence[Any]]:
        """For each value of the keys, its stories under each narrowing of the filters."""
        named = [key.label(f"key_{place}") for place, key in enumerate(keys)]
        narrowed = (and_(true(), *content(Filters(**narrowing))) for narrowing in narrowings)
        tests = [condition.label(f"test_{place}") for place, condition in enumerate(narrowed)]
        rows = self._select(_STORY, *named, *tests).subquery()
        groups = [rows.c[key.name] for key in named]
        counts = (func.count(rows.c.story_id.distinct()).filter(rows.c[test.name]) for test in tests)
        return self.connection.execute(select(*groups, *counts).group_by(*groups)).all()

    def days(self) -> tuple[date, date] | None:
        """The first and the last with a match."""
        # Without the fence, the planner would walk the whole index of dates in search of a rare match.
        dates = self._select(PUBLISHED).offset(0).subquery().c.published_at
        first, last = self.connection.execute(select(func.min(dates), func.max(dates))).one()
        return first and (first.astimezone(UTC).date(), last.astimezone(UTC).date())

    def countable(self) -> "Matches":
        """These matches, or if they are too many to count, those of the latest whole days."""
        if self.total().is_whole:
            return self
        latest = self._dates_in(self._recent(_RECENT_ROWS)).limit(MOST_COUNTED).subquery().c.published_at
        first, last = self.connection.execute(select(func.min(latest), func.max(latest))).one()
        if first is None:  # they all lie further back
            first = last = self.connection.scalar(self._select(func.max(PUBLISHED)))
        if first is None:
            return self
        return self.but(since=min(first + timedelta(days=1), last).astimezone(UTC).date())

    def page(self, total: Total) -> Sequence[Row[Any]]:
        """Whole rows for the page that the filters ask for, newest first."""
        skip = (self.filters.page - 1) * PAGE_SIZE
        found = self._select(_ID) if total.statements <= MOST_LISTED else self._newest(skip + PAGE_SIZE)
        ids = self.connection.scalars(found).all() if total.statements else []
        page = select(_ID).select_from(_STATEMENTS).where(any_(literal(ids)) == _ID).order_by(*_NEWEST_FIRST)
        rows = select(text("*")).select_from(_DETAILS).where(_ID.in_(page.offset(skip).limit(PAGE_SIZE)))
        return self.connection.execute(rows.order_by(*_NEWEST_FIRST)).all() if ids else []

    def clearest(self, but_not: Collection[str]) -> Row[Any] | None:
        """The best example among the matches, with another quote than these if there is one."""
        clarity = func.causal.clarity(*map(column, ("confidence", "quote", "topics", "cause_refers_to")))
        best = self._select(_ID).order_by(column("quote").in_(but_not), column("polarity").is_(None), clarity.desc())
        ids = self.connection.scalars(best.order_by(*_TIES).limit(1)).all()
        return next(iter(statements_by_id(self.connection, ids).values()), None)

    def everything(self) -> tuple[list[str], Iterator[Row[Any]]]:
        """The columns of `cause_effects`, and a stream of every match, newest first."""
        columns = list(self.connection.execute(select(text("*")).select_from(_CAUSE_EFFECTS).limit(0)).keys())
        rows: Select[*tuple[Any, ...]] = select(*map(column, columns)).select_from(_DETAILS).where(*self._conditions)
        parts = (
            rows.where(PUBLISHED.is_not(None)).order_by(PUBLISHED.desc(), *_TIES),
            rows.where(PUBLISHED.is_(None)).order_by(*_TIES),
        )
        streams = (self.connection.execute(part, execution_options={"yield_per": 1000}) for part in parts)
        return columns, (row for stream in streams for row in stream)

    def _newest(self, most: int) -> Select[Any]:
        """Common matches are soon met by walking back in time. Rare ones are few enough to fetch whole and sort."""
        reach = self._dates_in(self._recent(min(most * _RECENT_ROWS_PER_MATCH, _RECENT_ROWS)))
        if cutoff := self.connection.scalar(reach.offset(most - 1).limit(1)):
            return self._select(_ID).where(cutoff <= PUBLISHED).order_by(PUBLISHED.desc(), *_TIES).limit(most)
        return self._select(_ID).order_by(*_NEWEST_FIRST).limit(most)

    def _recent(self, rows: int) -> Subquery:
        dated = select(text("*")).select_from(_STATEMENTS).where(*self._scope, PUBLISHED.is_not(None))
        return dated.order_by(PUBLISHED.desc()).limit(rows).subquery()

    def _dates_in(self, rows: Subquery) -> Select[Any]:
        return select(PUBLISHED).select_from(rows).where(*self._conditions).order_by(PUBLISHED.desc())

    def _select(self, *columns: ColumnElement[Any]) -> Select[Any]:
        return select(*columns).select_from(_STATEMENTS).where(*self._conditions)


def statements_by_id(connection: Connection, ids: Sequence[int]) -> dict[int, Row[Any]]:
    rows = connection.execute(select(text("*")).select_from(_DETAILS).where(_ID.in_(ids)))
    return {row.statement_id: row for row in rows}
