"""Reading a document, and the form that edits one of its sentences."""

from fastapi import APIRouter, HTTPException, Request, Response
from sqlalchemy import Connection

from causal_etl.explorer.context import Id, Warehouse
from causal_etl.explorer.reading import OpenDocument, open_document
from causal_etl.explorer.rendering import render

router = APIRouter(prefix="/documents/{document_id}")

_CONTEXT = 2  # sentences on each side, which is as far as a quantified cause may lie


@router.get("")
def document(
    request: Request, warehouse: Warehouse, document_id: Id, at: Id | None = None, cause: Id | None = None
) -> Response:
    """Opens at the sentence that holds offset `at`, and at the statement whose effect and `cause` start there."""
    reading = _open(warehouse, document_id)
    here = at is not None and reading.sentences[reading.place_of(at)]
    there = (row for row in reading.statements if row.effect_start == at and cause in (None, row.cause_start))
    return render(request, "document.html", reading=reading, here=here, opened=next(there, None))


@router.get("/editor")
def editor(request: Request, warehouse: Warehouse, document_id: Id, at: Id, statement: Id | None = None) -> Response:
    """To fix `statement`, or else to add one to the sentence at offset `at`."""
    reading = _open(warehouse, document_id)
    place = reading.place_of(at)
    sentence = reading.sentences[place]
    row = next((row for row in sentence.statements if row.statement_id == statement), None)
    if statement is not None and row is None:
        raise HTTPException(409, "This statement has just been changed. Reload the page.")
    passage = reading.sentences[max(0, place - _CONTEXT) : place + _CONTEXT + 1]
    span = passage[0].span.joined(passage[-1].span)
    return render(request, "editor.html", document=reading.document, passage=span, sentence=sentence, row=row)


def _open(connection: Connection, document_id: int) -> OpenDocument:
    if reading := open_document(connection, document_id):
        return reading
    raise HTTPException(404, f"There is no document {document_id}.")
