"""The days of a run over a range, and how far each source has got with them."""

from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, text

from causal_etl.warehouse.runs import Run

_OPEN = text("""
    INSERT INTO causal.ranges (run_id, first_day, last_day) VALUES (:run_id, :first, :last)
    ON CONFLICT (run_id) DO UPDATE SET first_day = excluded.first_day, last_day = excluded.last_day, planned_at = NULL
""")
_TO_TAKE = text("""
    SELECT first_day + later FROM causal.ranges r
    CROSS JOIN generate_series(0, last_day - first_day) AS later
    LEFT JOIN causal.range_days d ON (d.run_id, d.source, d.day) = (r.run_id, :source, first_day + later)
    WHERE r.run_id = :run_id AND (d.day IS NULL OR d.state = 'failed' AND d.reported)
    ORDER BY d.day IS NOT NULL, later
""")
_RECORD = text("""
    INSERT INTO causal.range_days (run_id, source, day, state, message)
    VALUES (:run_id, :source, :day, :state, :message)
    ON CONFLICT (run_id, source, day) DO UPDATE SET state = excluded.state, message = excluded.message, reported = false
""")
_REPORT = text("""
    WITH reported AS (
        UPDATE causal.range_days SET reported = true
        WHERE run_id = :run_id AND source = :source AND message IS NOT NULL RETURNING day, state, message
    )
    SELECT state, message FROM reported GROUP BY state, message ORDER BY min(day)
""")


class DayOutcome(NamedTuple):
    day: date
    state: str
    message: str | None


def open_range(connection: Connection, run: Run, first: date, last: date) -> None:
    """A run that is cleared in Airflow keeps the days that it has taken."""
    connection.execute(_OPEN, {"run_id": run.run_id, "first": first, "last": last})


def days_to_take(connection: Connection, run: Run, source: str) -> list[date]:
    """Those not tried yet, oldest first, and then those that failed in an earlier try."""
    return list(connection.scalars(_TO_TAKE, {"run_id": run.run_id, "source": source}))


def record(connection: Connection, run: Run, source: str, outcomes: Sequence[DayOutcome]) -> None:
    if outcomes:
        connection.execute(_RECORD, [{"run_id": run.run_id, "source": source, **each._asdict()} for each in outcomes])


def report(connection: Connection, run: Run, source: str) -> Sequence[Row[Any]]:
    """End this try, and return each of its failures and notes once."""
    return connection.execute(_REPORT, {"run_id": run.run_id, "source": source}).all()
