"""Puts the explorer together. It knows nothing of Airflow."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from fastapi import Depends, FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles
from sqlalchemy import Engine

from causal_etl.explorer import failures
from causal_etl.explorer.context import Viewer
from causal_etl.explorer.routes import (
    coverage,
    documents,
    feedback,
    home,
    quarantine,
    runs,
    search,
    things,
    watch_lists,
)
from causal_etl.warehouse.abandoned import AirflowState

_STATIC = StaticFiles(directory=Path(__file__).parent / "static")


def create_app(
    warehouse: Callable[[], Engine], identify: Callable[..., Viewer], airflow_state: AirflowState | None = None
) -> FastAPI:
    """`identify` is a FastAPI dependency that runs before every route, and raises to turn a request away."""

    async def admit(request: Request, viewer: Annotated[Viewer, Depends(identify)]) -> None:
        request.state.viewer = viewer

    app = FastAPI(dependencies=[Depends(admit)], openapi_url=None, exception_handlers=failures.HANDLERS)
    app.state.warehouse, app.state.airflow_state = warehouse, airflow_state
    for part in (home, things, watch_lists, search, documents, feedback, runs, coverage, quarantine):
        app.include_router(part.router)

    @app.get("/static/{name:path}")  # a route, because a mount would not run `admit`
    async def static(request: Request, name: str) -> Response:
        response = await _STATIC.get_response(name, request.scope)
        response.headers["Cache-Control"] = "private, max-age=300"
        return response

    return app
