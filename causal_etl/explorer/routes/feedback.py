"""Giving verdicts, listing them and taking them back."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel, Field
from sqlalchemy import Connection, Row, text

from causal_etl.analysis import feedback, withdrawal
from causal_etl.analysis.labels import Label
from causal_etl.explorer.context import Author, Id, Warehouse, json_body
from causal_etl.explorer.rendering import render
from causal_etl.warehouse.database import lock_writes
from causal_models.spans import Span

router = APIRouter(prefix="/feedback")

_PAGE_SIZE = 50

# One row for each action: its last, which says what the action was.
_LISTED = text("""
    SELECT f.*, d.title, d.external_id, greatest(strpos(d.text, f.sentence) - 1, 0) AS at
    FROM (
        SELECT DISTINCT ON (action_id) * FROM (
            SELECT *, NULL AS withdrawn_by, NULL::timestamptz AS withdrawn_at FROM causal.feedback
            UNION ALL TABLE causal.withdrawn_feedback
        ) given ORDER BY action_id, feedback_id DESC
    ) f JOIN causal.documents d USING (document_id)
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
    complete: bool = False  # the sentence now states nothing else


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
def withdraw(
    author: Author, ids: Annotated[list[int], json_body(list[Id])], warehouse: Warehouse, confirmed: bool = False
) -> list[int]:
    """Answers 428 with a question, unless `confirmed`, if later verdicts or another author's would go."""
    rows = withdrawal.reach(warehouse, ids)
    if not confirmed and (question := _question(rows, ids, author)):
        raise HTTPException(428, question)
    withdrawal.remove(warehouse, rows, author)
    return [row.feedback_id for row in rows]


def _question(rows: Sequence[Row[Any]], ids: list[int], author: str) -> str:
    chosen = {row.action_id for row in rows if row.feedback_id in ids}
    later = len({row.action_id for row in rows} - chosen)
    others = " and ".join(sorted({row.author for row in rows} - {author}))
    reasons = [
        later == 1 and "A later verdict was built on this one, and would go with it.",
        later > 1 and f"{later} later verdicts were built on this one, and would go with it.",
        others and f"This takes back the work of {others}. The list will show that you withdrew it.",
    ]
    return " ".join(reason for reason in reasons if reason)


def _record(connection: Connection, given: Given, author: str) -> None:
    match given:
        case Judged():
            mark = feedback.mark_right if given.verdict == "right" else feedback.mark_wrong
            mark(connection, given.document_id, given.cause, given.effect, author=author)
        case Fixed():
            feedback.fix(connection, given.document_id, given.cause, given.effect, given.label, author=author)
        case Added():
            feedback.add(connection, given.document_id, given.label, author=author)
            if given.complete:
                feedback.mark_reviewed(connection, given.document_id, given.label.effect.start, author=author)
        case Reviewed():
            feedback.mark_reviewed(connection, given.document_id, given.at, author=author)
