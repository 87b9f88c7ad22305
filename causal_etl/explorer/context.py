"""What a route is handed: who is asking, what they sent, and a transaction on the warehouse."""

from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple

from fastapi import Depends, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from pydantic import Field, TypeAdapter, ValidationError
from sqlalchemy import Connection, text

QUERY_SECONDS = 30

Id = Annotated[int, Field(ge=0, lt=2**63)]
Page = Annotated[int, Field(ge=1, le=1_000_000)]
Words = Annotated[str, Field(max_length=500, pattern=r"^[^\x00]*$")]

_BEGIN = text("""
    SELECT set_config('statement_timeout', :timeout, true), set_config('TimeZone', 'UTC', true),
        set_config('jit', 'off', true)
""")


class Viewer(NamedTuple):
    name: str
    may_edit: bool


def _transaction(request: Request) -> Iterator[Connection]:
    with request.app.state.warehouse().begin() as connection:
        connection.execute(_BEGIN, {"timeout": f"{QUERY_SECONDS}s"})
        yield connection


def author(request: Request) -> str:
    viewer: Viewer = request.state.viewer
    if not viewer.may_edit:
        raise HTTPException(403, "Your account may read the explorer, but not change anything.")
    # A page on another site can make the browser send the login cookie, but not this header.
    if "X-Requested-With" not in request.headers:
        raise HTTPException(403, "A change must be sent with an X-Requested-With header.")
    return viewer.name


def json_body(shape: Any) -> Any:
    """In place of FastAPI's `Body`, which reads and parses a request before it asks who sent it."""
    adapter = TypeAdapter(shape)

    async def parse(request: Request) -> Any:
        try:
            return adapter.validate_json(await request.body())
        except ValidationError as error:
            faults = [{**fault, "loc": ("body", *fault["loc"])} for fault in error.errors()]
            raise RequestValidationError(faults) from error

    return Depends(parse)


Warehouse = Annotated[Connection, Depends(_transaction, scope="function")]  # commits before the answer is sent
StreamingWarehouse = Annotated[Connection, Depends(_transaction)]  # lasts until all of it has been
Author = Annotated[str, Depends(author)]
