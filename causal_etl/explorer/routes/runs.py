"""The pipeline's runs: each attempt with its counts, and the files behind those counts."""

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from sqlalchemy import text

from causal_etl.explorer.backfills import running_backfills
from causal_etl.explorer.context import Id, Page, Warehouse
from causal_etl.explorer.rendering import render
from causal_etl.warehouse.abandoned import close_abandoned

_PAGE_SIZE = 50

_RUNS = text("""
    SELECT r.*, first_day, last_day, date_trunc('second', finished_at - r.started_at) AS took, ARRAY(
        SELECT source || ': ' || message FROM causal.intakes i
        WHERE is_latest AND i.run_id = r.run_id AND i.state = 'success' AND message IS NOT NULL ORDER BY source
    ) AS notes
    FROM (
        SELECT *, true AS is_latest FROM causal.runs
        UNION ALL
        SELECT (earlier).*, false FROM causal.run_attempts, jsonb_populate_record(NULL::causal.runs, run) AS earlier
    ) r LEFT JOIN causal.ranges USING (run_id)
    WHERE r.run_id = coalesce(:run_id, r.run_id)
    ORDER BY r.started_at DESC, r.run_id DESC LIMIT :limit OFFSET :skip
""")
_INTAKES = text("SELECT * FROM causal.intakes WHERE run_id = :run_id ORDER BY source")
_FILES = text("SELECT * FROM causal.files WHERE run_id = :run_id ORDER BY file_id DESC LIMIT :limit OFFSET :skip")


def _close_abandoned(request: Request, warehouse: Warehouse) -> None:
    close_abandoned(warehouse, request.app.state.airflow_state)


UP_TO_DATE = Depends(_close_abandoned)
router = APIRouter(prefix="/runs", dependencies=[UP_TO_DATE])


@router.get("")
def runs(request: Request, warehouse: Warehouse, page: Page = 1) -> Response:
    rows = warehouse.execute(_RUNS, {"run_id": None, **_paging(page)}).all()
    listed = {"rows": rows[:_PAGE_SIZE], "page": page, "more": len(rows) > _PAGE_SIZE}
    return render(request, "runs.html", backfills=running_backfills(warehouse), **listed)


@router.get("/{run_id}")
def run(request: Request, warehouse: Warehouse, run_id: Id, page: Page = 1) -> Response:
    chosen = {"run_id": run_id}
    if not (attempts := warehouse.execute(_RUNS, chosen | _paging(1)).all()):
        raise HTTPException(404, f"There is no run {run_id}.")
    files = warehouse.execute(_FILES, chosen | _paging(page)).all()
    return render(
        request,
        "run.html",
        run=next(attempt for attempt in attempts if attempt.is_latest),
        attempts=attempts,
        intakes=warehouse.execute(_INTAKES, chosen).all(),
        files=files[:_PAGE_SIZE],
        page=page,
        more=len(files) > _PAGE_SIZE,
    )


def _paging(page: int) -> dict[str, int]:
    return {"skip": (page - 1) * _PAGE_SIZE, "limit": _PAGE_SIZE + 1}
