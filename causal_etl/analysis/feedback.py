"""Analysts' verdicts. Each takes effect in the views when the caller's transaction commits.

A relation is named by its document and its spans, as in `cause_effects`. Bad input raises `UserError`.
"""

import json
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import Any

from sqlalchemy import Connection, Row, text

from causal_etl.analysis import withdrawal
from causal_etl.analysis.labels import Label
from causal_etl.enrich import refresh
from causal_etl.enrich.overrides import apply_feedback
from causal_etl.errors import UserError
from causal_etl.warehouse.database import lock_writes
from causal_models.inference.segmenting import sentences
from causal_models.links import Link
from causal_models.spans import Span, pair_overlap

_MOST_SENTENCES = {"stated": 2, "quantified": 3}

_STANDING = text("""
    SELECT s.* FROM causal.statements s JOIN causal.shown_extraction(:id, 'infinity', 'seen') USING (extraction_id)
    WHERE s.overridden_at IS NULL
""")
_TEXT_IF_SHOWN = text("""
    SELECT text FROM causal.documents JOIN causal.shown_extraction(:id, 'infinity', 'seen') USING (document_id)
    WHERE document_id = :id
""")
_RELATIONS = text("""
    SELECT r.* FROM causal.relations r JOIN causal.shown_extraction(:id, 'infinity', 'seen') USING (extraction_id)
    WHERE NOT repeats_stated ORDER BY relation_id
""")
_INSERT = text("""
    INSERT INTO causal.feedback (action_id, document_id, sentence, verdict, judged, label, spared, author)
    VALUES (:action_id, :document_id, :sentence, :verdict, :judged, :label, :spared, :author)
    RETURNING feedback_id
""")
_ON_REVIEWED_SENTENCES = text("""
    SELECT * FROM causal.feedback
    WHERE sentence IN (SELECT sentence FROM causal.feedback WHERE verdict = 'reviewed')
    ORDER BY sentence COLLATE "C", feedback_id
""")


def mark_right(connection: Connection, document_id: int, cause: Span, effect: Span, *, author: str) -> int:
    """Keep this relation as it is, whatever later models find. Returns the feedback's id, as do the others."""
    page = _Page(connection, document_id, author)
    return page.confirm(page.statement(cause, effect))


def mark_wrong(connection: Connection, document_id: int, cause: Span, effect: Span, *, author: str) -> int:
    page = _Page(connection, document_id, author)
    return page.reject(page.statement(cause, effect))


def fix(connection: Connection, document_id: int, cause: Span, effect: Span, label: Label, *, author: str) -> int:
    """Put `label` in the place of the relation with this cause and effect."""
    page = _Page(connection, document_id, author)
    statement, link = page.statement(cause, effect), label.link_in(page.text)
    quote = page.quote_for(link)
    if _quote(statement) == quote:
        return page.record("fixed", quote, judged=(cause, effect), label=link, relation_id=statement.relation_id)
    page.reject(statement)  # each row is anchored to one quote
    return page.record("fixed", quote, judged=link.spans, label=link)


def add(connection: Connection, document_id: int, label: Label, *, author: str) -> int:
    """Add a relation that the model missed, beside those that it found."""
    page = _Page(connection, document_id, author)
    link = label.link_in(page.text)
    return page.record("added", page.quote_for(link), label=link)


def mark_reviewed(connection: Connection, document_id: int, offset: int, *, author: str) -> int:
    """Say that the sentence at `offset` has the stated relations that it now shows, perhaps none, and no others."""
    page = _Page(connection, document_id, author)
    sentence = next((span for span in sentences(page.text) if span.start <= offset < span.end), None)
    if sentence is None:
        raise UserError(f"No sentence of the document holds offset {offset}.")
    for statement in page.statements():
        if statement.kind == "stated" and not statement.verdict and sentence.contains(_effect(statement)):
            page.confirm(statement)
    return page.record("reviewed", sentence)


def withdraw(connection: Connection, feedback_id: int, *, author: str | None = None) -> None:
    """Take a verdict back as if it had never been given, and with it the later ones that were built on it."""
    withdrawal.remove(connection, withdrawal.reach(connection, [feedback_id]), author)


def reviewed_sentences(connection: Connection) -> Iterator[dict[str, Any]]:
    """Each fully reviewed sentence once, in a fixed order, as a line of a labels file for training."""
    for sentence, verdicts in groupby(connection.execute(_ON_REVIEWED_SENTENCES), key=attrgetter("sentence")):
        standing = [found.label for found in apply_feedback(sentence, [], list(verdicts)) if not found.overridden_at]
        stated = sorted((label for label in standing if label.kind == "stated"), key=attrgetter("spans"))
        relations = [{name: value for name, value in label.to_json().items() if name != "kind"} for label in stated]
        yield {"split": "train", "relations": relations, "text": sentence}


class _Page:
    """The document that an analyst has open, for one action."""

    def __init__(self, connection: Connection, document_id: int, author: str) -> None:
        lock_writes(connection)
        self._connection, self._id, self._author = connection, document_id, author
        self.text: str = connection.scalar(_TEXT_IF_SHOWN, {"id": document_id})
        if self.text is None:
            raise UserError(
                f"Document {document_id} is not in the views: it is unknown, replaced or not yet extracted."
            )
        self._action_id = connection.scalar(text("SELECT nextval('causal.feedback_actions')"))

    def statements(self) -> list[Row[Any]]:
        return list(self._connection.execute(_STANDING, {"id": self._id}))

    def statement(self, cause: Span, effect: Span) -> Row[Any]:
        for statement in self.statements():
            if Link.from_row(statement).spans == (cause, effect):
                return statement
        raise UserError("The document has no such relation. It may have just been changed: look at it again.")

    def quote_for(self, label: Link) -> Span:
        held = [sentence for sentence in sentences(self.text) if sentence.touches(label.extent)]
        quote = held[0].joined(held[-1])
        if len(held) > (most := _MOST_SENTENCES[label.kind]) or not quote.contains(label.extent):
            raise UserError(f"A {label.kind} relation must lie within {most} sentences.")
        return quote

    def confirm(self, statement: Row[Any]) -> int:
        label = Link.from_row(statement)
        quote, relation_id = _quote(statement), statement.relation_id
        return self.record("right", quote, judged=label.spans, label=label, relation_id=relation_id)

    def reject(self, statement: Row[Any]) -> int:
        judged = Link.from_row(statement).spans
        return self.record("wrong", _quote(statement), judged=judged, relation_id=statement.relation_id)

    def record(
        self,
        verdict: str,
        quote: Span,
        *,
        judged: tuple[Span, Span] | None = None,
        label: Link | None = None,
        relation_id: int | None = None,
    ) -> int:
        """`relation_id` is the model's relation that is judged. The verdict spares all others."""
        sentence = quote.of(self.text)
        pairs = [pair for pair in (judged, label and label.spans) if pair]
        relations = self._connection.execute(_RELATIONS, {"id": self._id})
        others = [Link.from_row(relation).spans for relation in relations if relation.relation_id != relation_id]
        spared = [other for other in others if any(pair_overlap(self.text, other, pair) for pair in pairs)]
        row = {
            "action_id": self._action_id,
            "document_id": self._id,
            "sentence": sentence,
            "verdict": verdict,
            "judged": judged and json.dumps([span.shifted(-quote.start) for span in judged]),
            "label": label and json.dumps(label.shifted(-quote.start).to_json()),
            "spared": json.dumps([[span.shifted(-quote.start) for span in pair] for pair in spared]),
            "author": self._author,
        }
        feedback_id: int = self._connection.execute(_INSERT, row).scalar_one()
        refresh.feedback_changed(self._connection, self._id, sentence)
        return feedback_id


def _effect(statement: Row[Any]) -> Span:
    return Span(statement.effect_start, statement.effect_end)


def _quote(statement: Row[Any]) -> Span:
    return Span(statement.quote_start, statement.quote_end)
