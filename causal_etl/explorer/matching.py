"""Finds the statements that match the filters, by routes that stay short however large the warehouse is."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, time, timedelta
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    Select,
    Text,
    any_,
    column,
    func,
    literal,
    or_,
    select,
    table,
    text,
)
from sqlalchemy.dialects.postgresql import array

from causal_etl.explorer.companies import Companies, meant_by
from causal_etl.explorer.filters import Filters

_STATEMENTS = table("statements", schema="causal")
_DETAILS = table("statement_details", schema="causal")
_CAUSE_EFFECTS = table("cause_effects", schema="causal")
_ID: ColumnElement[int] = column("statement_id")
_PUBLISHED: ColumnElement[Any] = column("published_at")
# Not by statement_id, which feedback changes: a row keeps its place when it is marked.
_TIES: list[ColumnElement[Any]] = [
    column("document_id").desc(),
    *map(column, ("effect_start", "cause_start", "effect_end", "cause_end")),
]
_RECENT_ROWS_PER_MATCH = 1000
_RECENT_ROWS = 100_000


class Matches:
    def __init__(self, connection: Connection, filters: Filters) -> None:
        self.connection = connection
        self.companies = meant_by(connection, filters.company) if filters.company else None
        self._scope = [*_period(filters), *_company(self.companies)]  # what an index can give in order of date
        self._conditions = [column("shown"), *self._scope, *_content(filters)]
        # With a LIMIT the planner bets on meeting matches early in the table, and reads all of it when there are none.
        connection.execute(text("SET LOCAL enable_seqscan = off"))

    def some(self, most: int) -> list[int]:
        """The ids of any `most` matches."""
        return list(self.connection.scalars(self._select(_ID).limit(most)))

    def newest(self, most: int) -> list[int]:
        """The ids of the latest `most` matches, undated ones last."""
        dated = select(text("*")).select_from(_STATEMENTS).where(*self._scope, _PUBLISHED.is_not(None))
        recent = dated.order_by(_PUBLISHED.desc()).limit(min(most * _RECENT_ROWS_PER_MATCH, _RECENT_ROWS)).subquery()
        reach = select(_PUBLISHED).select_from(recent).where(*self._conditions).order_by(_PUBLISHED.desc())
        # Common matches are soon met by walking back in time. Rare ones are few enough to fetch whole and sort.
        if cutoff := self.connection.scalar(reach.offset(most - 1).limit(1)):
            found = self._select(_ID).where(cutoff <= _PUBLISHED).order_by(_PUBLISHED.desc(), *_TIES)
        else:
            found = self._select(_ID).order_by(_PUBLISHED.desc().nulls_last(), *_TIES)
        return list(self.connection.scalars(found.limit(most)))

    def everything(self) -> tuple[list[str], Iterator[Row[Any]]]:
        """The columns of `cause_effects`, and a stream of every match, newest first."""
        columns = list(self.connection.execute(select(text("*")).select_from(_CAUSE_EFFECTS).limit(0)).keys())
        rows: Select[*tuple[Any, ...]] = select(*map(column, columns)).select_from(_DETAILS).where(*self._conditions)
        parts = (
            rows.where(_PUBLISHED.is_not(None)).order_by(_PUBLISHED.desc(), *_TIES),
            rows.where(_PUBLISHED.is_(None)).order_by(*_TIES),
        )
        streams = (self.connection.execute(part, execution_options={"yield_per": 1000}) for part in parts)
        return columns, (row for stream in streams for row in stream)

    def _select(self, *columns: ColumnElement[Any]) -> Select[Any]:
        return select(*columns).select_from(_STATEMENTS).where(*self._conditions)


def page_of(connection: Connection, ids: list[int], *, skip: int, size: int) -> Sequence[Row[Any]]:
    """Whole rows for one page of these statements, newest first."""
    order = [_PUBLISHED.desc().nulls_last(), *_TIES]
    page = select(_ID).select_from(_STATEMENTS).where(any_(literal(ids)) == _ID).order_by(*order)
    rows = select(text("*")).select_from(_DETAILS).where(_ID.in_(page.offset(skip).limit(size)))
    return connection.execute(rows.order_by(*order)).all()


def _period(filters: Filters) -> Iterator[ColumnElement[bool]]:
    if filters.since:
        yield datetime.combine(filters.since, time(), UTC) <= _PUBLISHED
    if filters.until:
        yield datetime.combine(filters.until + timedelta(days=1), time(), UTC) > _PUBLISHED


def _company(companies: Companies | None) -> Iterator[ColumnElement[bool]]:
    if companies is None:
        return
    if companies.cik is not None:
        yield column("cik") == companies.cik
    elif companies.names:
        name = func.lower(column("company"), type_=Text).collate("C")
        yield or_(column("ticker").in_(companies.tickers), name.in_(companies.names))
    else:
        yield column("ticker").in_(companies.tickers)


def _content(filters: Filters) -> Iterator[ColumnElement[bool]]:
    if filters.q:
        yield column("words").bool_op("@@")(func.websearch_to_tsquery("english", filters.q))
    if filters.driver:
        yield column("drivers").bool_op("@>")(array([filters.driver]))
    for name in ("metric", "direction", "impact", "modality", "kind"):
        if value := getattr(filters, name):
            yield column(name) == value
