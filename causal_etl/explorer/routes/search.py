"""Searching statements, charting them and exporting them."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse

from causal_etl.analysis.export import csv_lines
from causal_etl.explorer import charts
from causal_etl.explorer.context import StreamingWarehouse, Warehouse, Words
from causal_etl.explorer.filters import PAGE_SIZE, Filters
from causal_etl.explorer.matching import MOST_LISTED, Matches
from causal_etl.explorer.rendering import SAFETY_HEADERS, render
from causal_etl.explorer.things import companies_like, names_of

router = APIRouter()

Asked = Annotated[Filters, Query()]


@router.get("/statements")
def search(request: Request, warehouse: Warehouse, filters: Asked) -> Response:
    matches = Matches(warehouse, filters)
    undated = matches.but(since=None, until=None, undated=True) if filters.since or filters.until else None
    left_out = undated and charts.Count(undated.total().stories, undated.filters)
    paging = {"skip": (filters.page - 1) * PAGE_SIZE, "most_listed": MOST_LISTED}
    return render(request, "search.html", company=matches.company, undated=left_out, **paging, **_results(matches))


@router.get("/quotes")
def quotes(request: Request, warehouse: Warehouse, filters: Asked) -> Response:
    """The first page of a search, for the drawer."""
    return render(request, "quotes.html", **_results(Matches(warehouse, filters)))


@router.get("/charts")
def chart(request: Request, warehouse: Warehouse, filters: Asked) -> Response:
    # Every driver and metric, so that the heat map stays whole while one cell is chosen.
    asked = filters.but(driver=None, metric=None, modality=filters.modality or "actual", kind=filters.kind or "stated")
    counted = Matches(warehouse, asked).countable()
    heat = charts.heat_map(counted)
    drivers = [driver for driver in heat.drivers if not filters.driver or driver in filters.driver.split(",")]
    chosen = counted.but(driver=filters.driver, metric=filters.metric)
    timeline = charts.timeline(chosen, charts.driver_series(drivers)) if drivers else None
    return render(request, "charts.html", filters=filters, counted=counted.filters, timeline=timeline, heat=heat)


@router.get("/companies")
def suggest(request: Request, warehouse: Warehouse, start: Words) -> Response:
    return render(request, "companies.html", companies=companies_like(warehouse, start)[:10])


@router.get("/export.csv")
def export(warehouse: StreamingWarehouse, filters: Asked) -> Response:
    columns, rows = Matches(warehouse, filters).everything()
    lines = csv_lines((tuple(row) for row in rows), columns, for_spreadsheet=True)

    def chunks() -> Iterator[str]:
        yield "\ufeff"  # without it, Excel does not take the file for UTF-8
        while chunk := "".join(islice(lines, 500)):
            yield chunk

    headers = SAFETY_HEADERS | {"Content-Disposition": 'attachment; filename="cause-effects.csv"'}
    return StreamingResponse(chunks(), media_type="text/csv", headers=headers)


def _results(matches: Matches) -> dict[str, Any]:
    filters, total = matches.filters, matches.total()
    rows = matches.page(total)
    names = names_of(matches.connection, [filters.subject, filters.cause], rows)
    return {"filters": filters, "total": total, "rows": rows, "names": names}
