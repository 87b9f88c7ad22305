"""Which days have been taken in, and how much of each is done."""

from collections import defaultdict
from datetime import date

from fastapi import APIRouter, Request, Response
from sqlalchemy import text

from causal_etl.explorer.backfills import running_backfills
from causal_etl.explorer.context import Warehouse
from causal_etl.explorer.filters import Day
from causal_etl.explorer.rendering import render
from causal_etl.explorer.routes.runs import UP_TO_DATE

router = APIRouter(dependencies=[UP_TO_DATE])

_DAYS_SHOWN = 31

# Hops through the index from one day to the next, and so never reads a day's other documents.
_DAYS = text("""
    WITH RECURSIVE loaded AS (
        SELECT min(day) AS day FROM causal.documents
        UNION ALL
        SELECT (SELECT min(day) FROM causal.documents WHERE day > loaded.day) FROM loaded WHERE day IS NOT NULL
    )
    SELECT day FROM (
        TABLE loaded
        UNION SELECT day FROM causal.runs JOIN causal.intakes USING (run_id)
        UNION SELECT day FROM causal.range_days
        UNION SELECT day FROM causal.outstanding_quarantine
    ) days WHERE day IS NOT NULL ORDER BY day DESC
""")
_COVERAGE = text("SELECT * FROM causal.coverage WHERE day BETWEEN :first AND :last ORDER BY day DESC, source")


@router.get("/coverage")
def coverage(request: Request, warehouse: Warehouse, until: Day | None = None) -> Response:
    days: list[date] = list(warehouse.scalars(_DAYS))
    years: dict[int, dict[int, list[date]]] = defaultdict(lambda: defaultdict(list))
    for day in days:
        years[day.year][day.month].append(day)
    earlier = [day for day in days if day <= (until or date.max)]
    shown, older = earlier[:_DAYS_SHOWN], earlier[_DAYS_SHOWN:]
    rows = warehouse.execute(_COVERAGE, {"first": shown[-1], "last": shown[0]}).all() if shown else []
    values = {"years": years, "rows": rows, "until": until, "older": older and older[0]}
    return render(request, "coverage.html", backfills=running_backfills(warehouse), **values)
