"""Keeping watch lists, and reading their news."""

from datetime import timedelta
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from pydantic import BaseModel
from sqlalchemy import Connection

from causal_etl.analysis import watch_lists
from causal_etl.analysis.digests import compile_digest, latest_day
from causal_etl.explorer.context import Id, Warehouse, Words, author, json_body
from causal_etl.explorer.filters import Dates
from causal_etl.explorer.matching import statements_by_id
from causal_etl.explorer.rendering import render
from causal_etl.explorer.things import names_of

router = APIRouter(prefix="/watch-lists")

_MAY_EDIT = [Depends(author)]


class NewList(BaseModel):
    name: Words
    member: Words | None = None


class Settings(BaseModel):
    name: Words
    recipients: Words = ""  # with commas or spaces between


class Membership(BaseModel):
    member: Words
    watched: bool


@router.get("")
def listing(request: Request, warehouse: Warehouse) -> Response:
    lists = watch_lists.all_lists(warehouse)
    names = names_of(warehouse, [member for each in lists for member in each.members])
    return render(request, "watch_lists.html", lists=lists, names=names)


@router.get("/{list_id}")
def digest(request: Request, warehouse: Warehouse, list_id: Id, dates: Annotated[Dates, Query()]) -> Response:
    """With no dates, the last two days that have been loaded, as a morning's reading."""
    if not dates.since:
        until = dates.until or latest_day(warehouse)
        dates = dates.but(since=until and until - timedelta(days=1), until=until)
    return render(request, "digest.html", **_news(warehouse, list_id, dates))


@router.get("/{list_id}/news")
def news(request: Request, warehouse: Warehouse, list_id: Id, dates: Annotated[Dates, Query()]) -> Response:
    """The digest in short, for the home page."""
    return render(request, "news.html", most=2, **_news(warehouse, list_id, dates))


@router.post("", dependencies=_MAY_EDIT)
def create(sent: Annotated[NewList, json_body(NewList)], warehouse: Warehouse) -> int:
    list_id = watch_lists.create(warehouse, sent.name)
    if sent.member:
        watch_lists.add_member(warehouse, list_id, sent.member)
    return list_id


@router.post("/{list_id}", dependencies=_MAY_EDIT)
def change(list_id: Id, sent: Annotated[Settings, json_body(Settings)], warehouse: Warehouse) -> None:
    watch_lists.rename(warehouse, list_id, sent.name)
    watch_lists.set_recipients(warehouse, list_id, sent.recipients.replace(",", " ").split())


@router.post("/{list_id}/members", dependencies=_MAY_EDIT)
def watch(list_id: Id, sent: Annotated[Membership, json_body(Membership)], warehouse: Warehouse) -> None:
    (watch_lists.add_member if sent.watched else watch_lists.remove_member)(warehouse, list_id, sent.member)


@router.post("/{list_id}/delete", dependencies=_MAY_EDIT)
def delete(list_id: Id, warehouse: Warehouse) -> None:
    watch_lists.delete(warehouse, list_id)


def _news(connection: Connection, list_id: int, dates: Dates) -> dict[str, Any]:
    if not (watched := watch_lists.find(connection, list_id)):
        raise HTTPException(404, f"There is no watch list {list_id}.")
    sections = compile_digest(connection, watched.members, dates.since, dates.until).sections
    statements = statements_by_id(connection, [item.statement_id for section in sections for item in section.items])
    names = names_of(connection, watched.members)
    return {"watched": watched, "dates": dates, "sections": sections, "statements": statements, "names": names}
