"""What each filter asks of a statement."""

from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Text, column, func, or_, select, table
from sqlalchemy.dialects.postgresql import array

from causal_etl.explorer.companies import Companies
from causal_etl.explorer.filters import Filters

PUBLISHED: ColumnElement[Any] = column("published_at")

_EXTRACTIONS = table("extractions", column("extraction_id"), column("run_id"), schema="causal")


def scope(filters: Filters, companies: Companies | None) -> Iterator[ColumnElement[bool]]:
    """The conditions that an index can meet in order of date."""
    if filters.since:
        yield datetime.combine(filters.since, time(), UTC) <= PUBLISHED
    if filters.until:
        yield datetime.combine(filters.until + timedelta(days=1), time(), UTC) > PUBLISHED
    if filters.undated:
        yield PUBLISHED.is_(None)
    if companies:
        yield _company(companies)


def content(filters: Filters) -> Iterator[ColumnElement[bool]]:
    if filters.q:
        yield column("words").bool_op("@@")(func.causal.text_query(filters.q))
    if filters.driver:
        yield column("drivers").bool_op("&&")(array(filters.driver.split(",")))
    if filters.run:
        yield column("extraction_id").in_(select(_EXTRACTIONS.c.extraction_id).filter_by(run_id=filters.run))
    for name in ("metric", "direction", "impact", "modality", "kind"):
        if value := getattr(filters, name):
            yield column(name) == value


def _company(companies: Companies) -> ColumnElement[bool]:
    if companies.cik is not None:
        return column("cik") == companies.cik
    if companies.names:
        name = func.lower(column("company"), type_=Text).collate("C")
        return or_(column("ticker").in_(companies.tickers), name.in_(companies.names))
    return column("ticker").in_(companies.tickers)
