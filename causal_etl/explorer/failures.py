"""Failures as one plain sentence: a page for the browser, and bare text for the page's scripts."""

import logging
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import PlainTextResponse
from psycopg2.errors import QueryCanceled, UndefinedTable
from sqlalchemy.exc import DBAPIError
from starlette.exceptions import HTTPException

from causal_etl.errors import UserError
from causal_etl.explorer.context import QUERY_SECONDS
from causal_etl.explorer.rendering import SAFETY_HEADERS, render

log = logging.getLogger(__name__)


def _refused(request: Request, error: HTTPException) -> Response:
    message = "You are not signed in to Airflow. Reload the page." if error.status_code == 401 else error.detail
    return _answer(request, error.status_code, message)


def _invalid(request: Request, error: RequestValidationError) -> Response:
    return _answer(request, 422, " ".join(f"{fault['loc'][-1]}: {fault['msg']}." for fault in error.errors()))


def _mistaken(request: Request, error: UserError) -> Response:
    return _answer(request, 400, str(error))


def _warehouse_failed(request: Request, error: DBAPIError) -> Response:
    match error.orig:
        case QueryCanceled():
            message = f"The warehouse took over {QUERY_SECONDS} seconds. Narrow the filters, or try again shortly."
        case UndefinedTable():
            message = "The warehouse has not been set up. Run `causal-etl setup`."
        case _:
            log.error("The explorer's query failed", exc_info=error)
            message = "The warehouse did not answer. The API server's log says why."
    return _answer(request, 503, message)


def _answer(request: Request, status: int, message: str) -> Response:
    if "text/html" in request.headers.get("Accept", "") and hasattr(request.state, "viewer"):
        return render(request, "failure.html", status=status, message=message)
    return PlainTextResponse(message, status, SAFETY_HEADERS)


HANDLERS: dict[Any, Any] = {
    HTTPException: _refused,
    RequestValidationError: _invalid,
    UserError: _mistaken,
    DBAPIError: _warehouse_failed,
}
