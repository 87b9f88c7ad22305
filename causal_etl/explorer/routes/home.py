"""The home page."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse

from causal_etl.analysis import watch_lists
from causal_etl.analysis.digests import latest_day
from causal_etl.explorer.context import Id, Warehouse
from causal_etl.explorer.filters import Day, Filters, Form
from causal_etl.explorer.rendering import render
from causal_etl.explorer.things import names_of
from causal_etl.explorer.weeks import week_of

router = APIRouter()


class Chosen(Form, frozen=True):
    week: Day | None = None  # any day in it
    watching: Id | None = None


@router.get("/")
def home(request: Request, warehouse: Warehouse, chosen: Annotated[Chosen, Query()]) -> Response:
    if Filters.model_fields.keys() & request.query_params.keys():
        return RedirectResponse(f"statements?{request.url.query}")
    day = chosen.week or latest_day(warehouse)
    week = week_of(warehouse, day) if day else None
    lists = watch_lists.all_lists(warehouse)
    return render(
        request,
        "home.html",
        chosen=chosen,
        week=week,
        names=names_of(warehouse, week.entities if week else []),
        lists=lists,
        watching=next((each for each in lists if each.id == chosen.watching), lists[0] if lists else None),
    )
