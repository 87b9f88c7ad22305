"""Giving verdicts, listing them and taking them back."""

from typing import Annotated, Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field
from sqlalchemy import Connection, text

from causal_etl.analysis import feedback
from causal_etl.enrich.labels import Label
from causal_etl.explorer.context import Author, Id, Warehouse, json_body
from causal_etl.explorer.rendering import render
from causal_etl.warehouse.database import lock_writes
from causal_models.spans import Span

router = APIRouter(prefix="/feedback")

_PAGE_SIZE = 50

_LISTED = text("""
    SELECT f.*, d.title, d.external_id, strpos(d.text, f.sentence) - 1 AS at
    FROM causal.feedback f JOIN causal.documents d USING (document_id)
    WHERE :before IS NULL OR feedback_id < :before
    ORDER BY feedback_id DESC LIMIT :limit
""")
_LATEST = text("SELECT coalesce(max(feedback_id), 0) FROM causal.feedback")
_AFTER = text("SELECT feedback_id FROM causal.feedback WHERE feedback_id > :id ORDER BY feedback_id")


class Verdict(BaseModel):
    document_id: Id


class Judged(Verdict):
    verdict: Literal["right", "wrong"]
    cause: Span
    effect: Span


class Fixed(Verdict):
    verdict: Literal["fixed"]
    cause: Span
    effect: Span
    label: Label


class Added(Verdict):
    verdict: Literal["added"]
    label: Label


class Reviewed(Verdict):
    verdict: Literal["reviewed"]
    at: Id


Given = Judged | Fixed | Added | Reviewed
SentVerdict = Annotated[Given, json_body(Annotated[Given, Field(discriminator="verdict")])]


@router.get("")
def listing(request: Request, warehouse: Warehouse, before: Id | None = None) -> Response:
    rows = warehouse.execute(_LISTED, {"before": before, "limit": _PAGE_SIZE + 1}).all()
    return render(request, "feedback.html", rows=rows[:_PAGE_SIZE], more=len(rows) > _PAGE_SIZE)


@router.post("")
def give(author: Author, given: SentVerdict, warehouse: Warehouse) -> list[int]:
    """Answers with the id of every row that the verdict wrote, so that all of it can be undone."""
    lock_writes(warehouse)
    latest = warehouse.scalar(_LATEST)
    _record(warehouse, given, author)
    return list(warehouse.scalars(_AFTER, {"id": latest}))


@router.post("/withdraw")
def withdraw(author: Author, ids: Annotated[list[int], json_body(list[Id])], warehouse: Warehouse) -> list[int]:
    for feedback_id in ids:
        feedback.withdraw(warehouse, feedback_id)
    return ids


def _record(connection: Connection, given: Given, author: str) -> None:
    match given:
        case Judged():
            mark = feedback.mark_right if given.verdict == "right" else feedback.mark_wrong
            mark(connection, given.document_id, given.cause, given.effect, author=author)
        case Fixed():
            feedback.fix(connection, given.document_id, given.cause, given.effect, given.label, author=author)
        case Added():
            feedback.add(connection, given.document_id, given.label, author=author)
        case Reviewed():
            feedback.mark_reviewed(connection, given.document_id, given.at, author=author)
