"""What each filter asks of a statement."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta
from typing import Any

from sqlalchemy import ColumnElement, column, false, func, select, table
from sqlalchemy.dialects.postgresql import array

from causal_etl.analysis.suggestions import Suggestion
from causal_etl.explorer.filters import UNKNOWN, Filters

PUBLISHED: ColumnElement[Any] = column("published_at")

_EXTRACTIONS = table("extractions", column("extraction_id"), column("run_id"), schema="causal")


def scope(filters: Filters, company: Suggestion | None) -> Iterator[ColumnElement[bool]]:
    """The conditions that an index can meet in order of date. `company` is what the filter of that name means."""
    if filters.since:
        yield datetime.combine(filters.since, time(), UTC) <= PUBLISHED
    if filters.until:
        yield datetime.combine(filters.until + timedelta(days=1), time(), UTC) > PUBLISHED
    if filters.undated:
        yield PUBLISHED.is_(None)
    if filters.subject:
        yield column("subject") == filters.subject
    if company:
        yield column("subject") == company.id
    elif filters.company:
        yield column("cik") == int(filters.company) if re.fullmatch("[0-9]{1,10}", filters.company) else false()


def content(filters: Filters) -> Iterator[ColumnElement[bool]]:
    if filters.q:
        yield column("words").bool_op("@@")(func.causal.text_query(filters.q))
    if filters.driver:
        yield column("drivers").bool_op("&&")(array(filters.driver.split(",")))
    if filters.cause:
        yield column("cause_entities").bool_op("@>")(array([filters.cause]))
    if filters.topic == UNKNOWN:
        yield func.cardinality(column("topics")) == 0
    elif filters.topic:
        yield column("topics").bool_op("@>")(array([filters.topic]))
    if filters.run:
        yield column("extraction_id").in_(select(_EXTRACTIONS.c.extraction_id).filter_by(run_id=filters.run))
    for name in ("metric", "direction", "impact", "polarity", "modality", "kind"):
        if value := getattr(filters, name):
            yield column(name).is_(None) if value == UNKNOWN else column(name) == value
