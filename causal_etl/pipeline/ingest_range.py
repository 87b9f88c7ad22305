"""Taking in one source over a range of days. Its commits are filled across days, and it can stop after any day."""

from sqlalchemy import Connection

from causal_etl.errors import Archived, Blocked, ItemError, SourceError
from causal_etl.pipeline.ingest import describe, take_items
from causal_etl.pipeline.intake import Intake
from causal_etl.pipeline.turns import Turn, TurnOver
from causal_etl.sources import Source
from causal_etl.warehouse import ranges
from causal_etl.warehouse.ranges import DayOutcome
from causal_etl.warehouse.runs import Run

OUTAGES = 3  # a source that cannot even be listed this often in a turn is down, and the other days are not tried


def take_range(session: Connection, run: Run, source: Source) -> list[SourceError]:
    """One turn's worth of days. After the last, it returns what went wrong on any of them."""
    days = ranges.days_to_take(session, run, source.name)
    groups = [[day] for day in days] if source.lists_by_day or not days else [days]
    turn, intake = Turn(), Intake(session, run)
    outcomes: list[DayOutcome] = []
    outages: list[SourceError] = []
    for group in groups:
        problems = take_items(session, intake, source, group[0])
        failures = [problem for problem in problems if not isinstance(problem, Archived)]
        message = describe(failures or problems) if problems else None
        outcomes += [DayOutcome(day, "failed" if failures else "success", message) for day in group]
        outages += [failure for failure in failures if not isinstance(failure, ItemError)]
        is_down = len(outages) >= OUTAGES or any(isinstance(outage, Blocked) for outage in outages)
        if is_down or turn.is_over():
            break
    else:
        is_down = False
    intake.commit()
    ranges.record(session, run, source.name, outcomes)
    if len(outcomes) < len(days) and not is_down:
        raise TurnOver
    reported = ranges.report(session, run, source.name)
    return outages[::-1] if is_down else [_problem(row.state, row.message) for row in reported]


def _problem(state: str, message: str) -> SourceError:
    return SourceError(message) if state == "failed" else Archived(message)
