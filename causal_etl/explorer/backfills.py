"""How far each running backfill has got, and how long it has to go at its pace so far."""

from datetime import date, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, text

# A source with no history ends at once, and takes no days.
_RUNNING = text("""
    SELECT run_id, first_day, last_day, planned_at IS NOT NULL,
        CASE WHEN planned_at IS NULL THEN taken ELSE extracted END,
        CASE WHEN planned_at IS NULL THEN (last_day - first_day + 1) * sources ELSE planned END,
        now() - coalesce(planned_at, started_at), sources
    FROM causal.runs JOIN causal.ranges USING (run_id),
    LATERAL (SELECT count(*) AS taken FROM causal.range_days d WHERE d.run_id = runs.run_id) days,
    LATERAL (
        SELECT count(*) AS sources FROM causal.intakes i
        WHERE i.run_id = runs.run_id AND (i.state = 'running' OR EXISTS (
            SELECT FROM causal.range_days d WHERE (d.run_id, d.source) = (i.run_id, i.source)
        ))
    ) taking
    WHERE state = 'running' ORDER BY run_id
""")


class Backfill(NamedTuple):
    run_id: int
    first_day: date
    last_day: date
    is_extracting: bool  # and counts documents. Until then it counts each source's days
    done: int
    total: int
    elapsed: timedelta
    sources: int

    @property
    def hourly(self) -> int:
        return round(self.done * (timedelta(hours=1) / self.elapsed))

    @property
    def left(self) -> timedelta:
        return self.elapsed * (max(self.total - self.done, 0) / self.done)


def running_backfills(connection: Connection) -> list[Backfill]:
    return [Backfill(*row) for row in connection.execute(_RUNNING)]
