"""The records that were set aside."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from causal_etl.explorer.context import Id, Page, Warehouse, Words
from causal_etl.explorer.filters import Day, Form
from causal_etl.explorer.rendering import render
from causal_etl.warehouse import quarantine

router = APIRouter()

_PAGE_SIZE = 50


class Chosen(Form, frozen=True):
    source: Words | None = None
    reason: Words | None = None
    day: Day | None = None
    run: Id | None = None
    q: Words | None = None
    page: Page = 1


@router.get("/quarantine")
def set_aside(request: Request, warehouse: Warehouse, chosen: Annotated[Chosen, Query()]) -> Response:
    selection, skip = quarantine.Selection(chosen.source, chosen.reason), (chosen.page - 1) * _PAGE_SIZE
    rows = quarantine.outstanding(
        warehouse, selection, day=chosen.day, run_id=chosen.run, words=chosen.q, skip=skip, limit=_PAGE_SIZE
    )
    groups = quarantine.count_outstanding(warehouse)
    return render(request, "quarantine.html", groups=groups, rows=rows, chosen=chosen, skip=skip)
