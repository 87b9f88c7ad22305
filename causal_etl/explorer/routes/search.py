"""Searching statements, charting them and exporting them."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse

from causal_etl.cli.output import csv_lines
from causal_etl.explorer import charts, companies
from causal_etl.explorer.context import StreamingWarehouse, Warehouse, Words
from causal_etl.explorer.counts import tally
from causal_etl.explorer.filters import LAST_PAGE, PAGE_SIZE, Filters
from causal_etl.explorer.matching import Matches, page_of
from causal_etl.explorer.rendering import SAFETY_HEADERS, render

router = APIRouter()

Asked = Annotated[Filters, Query()]

_MOST_LISTED = PAGE_SIZE * LAST_PAGE


@router.get("/")
def search(request: Request, warehouse: Warehouse, filters: Asked) -> Response:
    matches, skip = Matches(warehouse, filters), (filters.page - 1) * PAGE_SIZE
    ids = matches.some(_MOST_LISTED + 1)
    total, more = min(len(ids), _MOST_LISTED), len(ids) > _MOST_LISTED
    rows = page_of(warehouse, matches.newest(skip + PAGE_SIZE) if more else ids, skip=skip, size=PAGE_SIZE)
    return render(request, "search.html", filters=filters, rows=rows, skip=skip, total=total, more=more)


@router.get("/charts")
def chart(request: Request, warehouse: Warehouse, filters: Asked) -> Response:
    counts = tally(warehouse, filters)
    timeline, heat = charts.timeline(counts, filters), charts.heat_map(counts)
    return render(request, "charts.html", filters=filters, tally=counts, timeline=timeline, heat=heat)


@router.get("/companies")
def suggest(request: Request, warehouse: Warehouse, start: Words) -> Response:
    return render(request, "companies.html", names=companies.starting_with(warehouse, start, most=10))


@router.get("/export.csv")
def export(warehouse: StreamingWarehouse, filters: Asked) -> Response:
    columns, rows = Matches(warehouse, filters).everything()
    lines = csv_lines((tuple(row) for row in rows), columns)

    def chunks() -> Iterator[str]:
        yield "\ufeff"  # without it, Excel does not take the file for UTF-8
        while chunk := "".join(islice(lines, 500)):
            yield chunk

    headers = SAFETY_HEADERS | {"Content-Disposition": 'attachment; filename="cause-effects.csv"'}
    return StreamingResponse(chunks(), media_type="text/csv", headers=headers)
