"""How the pipeline has fared: its runs, what it has covered and what it has set aside."""

from datetime import timedelta

from fastapi import APIRouter, Request, Response
from sqlalchemy import text

from causal_etl.explorer.context import Id, Warehouse, Words
from causal_etl.explorer.filters import Day
from causal_etl.explorer.rendering import render
from causal_etl.warehouse import quarantine

router = APIRouter()

_RUNS_SHOWN = 50
_RECORDS_SHOWN = 100
_DAYS_SHOWN = 31

_RUNS = text("""
    SELECT r.*, date_trunc('second', finished_at - started_at) AS took, ARRAY(
        SELECT source || ': ' || message FROM causal.intakes i
        WHERE i.run_id = r.run_id AND i.state = 'success' AND message IS NOT NULL ORDER BY source
    ) AS notes
    FROM causal.runs r WHERE :before IS NULL OR run_id < :before ORDER BY run_id DESC LIMIT :limit
""")
_LAST_DAY = text("""
    SELECT greatest(
        (SELECT max(day) FROM causal.documents WHERE :until IS NULL OR day <= :until),
        (SELECT max(day) FROM causal.runs WHERE :until IS NULL OR day <= :until)
    )
""")
_COVERAGE = text("SELECT * FROM causal.coverage WHERE day > :before AND day <= :last ORDER BY day DESC, source")


@router.get("/runs")
def runs(request: Request, warehouse: Warehouse, before: Id | None = None) -> Response:
    rows = warehouse.execute(_RUNS, {"before": before, "limit": _RUNS_SHOWN + 1}).all()
    return render(request, "runs.html", rows=rows[:_RUNS_SHOWN], more=len(rows) > _RUNS_SHOWN)


@router.get("/coverage")
def coverage(request: Request, warehouse: Warehouse, until: Day | None = None) -> Response:
    last = warehouse.scalar(_LAST_DAY, {"until": until})
    before = last and last - timedelta(days=_DAYS_SHOWN)
    rows = warehouse.execute(_COVERAGE, {"before": before, "last": last}).all()
    older = before and warehouse.scalar(_LAST_DAY, {"until": before})
    return render(request, "coverage.html", rows=rows, until=until or last, older=older)


@router.get("/quarantine")
def set_aside(
    request: Request, warehouse: Warehouse, source: Words | None = None, reason: Words | None = None
) -> Response:
    chosen = quarantine.Selection(source, reason)
    groups = quarantine.count_outstanding(warehouse)
    rows = quarantine.outstanding(warehouse, chosen, limit=_RECORDS_SHOWN)
    return render(request, "quarantine.html", groups=groups, rows=rows, chosen=chosen)
