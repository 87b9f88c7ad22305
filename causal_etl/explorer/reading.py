"""A whole document, as paragraphs of sentences with the statements that each one holds."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, Row, text

from causal_models.inference.segmenting import sentences
from causal_models.spans import Span

_DOCUMENT = text("""
    SELECT d.*, shown.document_id AS shown_revision, shown.extraction_id, e.model_version,
        EXISTS (SELECT FROM causal.cancellations_of(d.record_key, d.updated_at, 'infinity', 'seen')) AS is_cancelled
    FROM causal.documents d
    LEFT JOIN causal.shown_extraction(d.document_id, 'infinity', 'seen') shown ON true
    LEFT JOIN causal.extractions e USING (extraction_id)
    WHERE d.document_id = :id
""")
# Not only the shown ones: a copy has its statements, though the views credit them to the earliest copy.
_STATEMENTS = text("""
    SELECT * FROM causal.statement_details
    WHERE document_id = :id AND extraction_id = :extraction AND overridden_at IS NULL
    ORDER BY effect_start, cause_start
""")
_REVIEWED = text("SELECT sentence FROM causal.feedback WHERE document_id = :id AND verdict = 'reviewed'")


@dataclass(frozen=True, slots=True)
class Sentence:
    span: Span
    lead: str  # whatever lies between it and the sentence before
    text: str
    reviewed: bool
    statements: list[Row[Any]] = field(default_factory=list)  # those whose quote it is part of

    @property
    def effects(self) -> list[Row[Any]]:
        return [row for row in self.statements if self.span.start <= row.effect_start < self.span.end]


@dataclass(frozen=True, slots=True)
class OpenDocument:
    document: Row[Any]
    statements: Sequence[Row[Any]]
    sentences: list[Sentence]

    @property
    def is_shown(self) -> bool:
        return bool(self.document.shown_revision == self.document.document_id)

    def place_of(self, offset: int) -> int:
        return max(0, bisect_right(self.sentences, offset, key=lambda sentence: sentence.span.start) - 1)

    def paragraphs(self) -> list[list[Sentence]]:
        paragraphs: list[list[Sentence]] = []
        for sentence in self.sentences:
            if not paragraphs or "\n" in sentence.lead:
                paragraphs.append([])
            paragraphs[-1].append(sentence)
        return paragraphs


def open_document(connection: Connection, document_id: int) -> OpenDocument | None:
    if not (document := connection.execute(_DOCUMENT, {"id": document_id}).one_or_none()):
        return None
    statements = connection.execute(_STATEMENTS, {"id": document_id, "extraction": document.extraction_id}).all()
    reviewed = set(connection.scalars(_REVIEWED, {"id": document_id}))
    reading, end = OpenDocument(document, statements, []), 0
    for span in sentences(document.text):
        words = span.of(document.text)
        reading.sentences.append(Sentence(span, document.text[end : span.start], words, words in reviewed))
        end = span.end
    for row in statements:
        for sentence in reading.sentences[reading.place_of(row.quote_start) : reading.place_of(row.quote_end - 1) + 1]:
            sentence.statements.append(row)
    return reading
