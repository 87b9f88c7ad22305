"""Failures as one plain sentence: a page for the browser, and bare text for the page's scripts."""

import logging
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import PlainTextResponse
from psycopg2.errors import QueryCanceled, UndefinedColumn, UndefinedFunction, UndefinedTable
from sqlalchemy.exc import DBAPIError
from starlette.exceptions import HTTPException

from causal_etl.errors import UserError
from causal_etl.explorer.context import QUERY_SECONDS
from causal_etl.explorer.rendering import SAFETY_HEADERS, render

_FIELDS = {"q": "The search", "since": "From", "until": "To", "body": "The request"}
_PROBLEMS = {
    "missing": "is missing",
    "int_parsing": "must be a whole number",
    "greater_than_equal": "must be at least {ge}",
    "less_than_equal": "must be at most {le}",
    "less_than": "is too large",
    "string_too_long": "must have at most {max_length} characters",
    "string_pattern_mismatch": "holds a character that cannot be used",
    "union_tag_invalid": "has {tag} where it needs one of {expected_tags}",
}

log = logging.getLogger(__name__)


def _refused(request: Request, error: HTTPException) -> Response:
    message = "You are not signed in to Airflow. Reload the page." if error.status_code == 401 else error.detail
    return _answer(request, error.status_code, message)


def _invalid(request: Request, error: RequestValidationError) -> Response:
    return _answer(request, 422, " ".join(dict.fromkeys(map(_in_plain_words, error.errors()))))


def _in_plain_words(fault: dict[str, Any]) -> str:
    if fault["type"] == "value_error":  # one of ours
        return str(fault["ctx"]["error"])
    field = next(part for part in reversed(fault["loc"]) if isinstance(part, str))
    name = _FIELDS.get(field, f"The {field.replace('_', ' ')}")
    if field in ("since", "until", "day", "week"):
        return f"{name} must be a date between the years 1000 and 2999, such as 2024-03-05."
    problem = _PROBLEMS.get(fault["type"], "is not valid").format(**fault.get("ctx", {}))
    return f"{name} {problem}."


def _mistaken(request: Request, error: UserError) -> Response:
    return _answer(request, 400, str(error))


def _warehouse_failed(request: Request, error: DBAPIError) -> Response:
    match error.orig:
        case QueryCanceled():
            message = f"The warehouse took over {QUERY_SECONDS} seconds. Narrow the filters, or try again shortly."
        case UndefinedTable() | UndefinedColumn() | UndefinedFunction():
            message = "The warehouse has not been set up for this version. Run `causal-etl setup`."
        case _:
            log.error("The explorer's query failed", exc_info=error)
            message = "The warehouse did not answer. The API server's log says why."
    return _answer(request, 503, message)


def _answer(request: Request, status: int, message: str) -> Response:
    if "text/html" in request.headers.get("Accept", "") and hasattr(request.state, "viewer"):
        page = render(request, "failure.html", message=message)
        page.status_code = status
        return page
    return PlainTextResponse(message.replace("`", ""), status, SAFETY_HEADERS)


HANDLERS: dict[Any, Any] = {
    HTTPException: _refused,
    RequestValidationError: _invalid,
    UserError: _mistaken,
    DBAPIError: _warehouse_failed,
}
