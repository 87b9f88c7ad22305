"""Writing `statements`: an extraction's relations after feedback, each with its context and its derived columns."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection
from operator import attrgetter
from typing import Any

from sqlalchemy import Connection, Row, text

from causal_etl.documents import Document
from causal_etl.enrich import names
from causal_etl.enrich.derived import Derived
from causal_etl.enrich.deriver import Deriver, prepare, stored_documents
from causal_etl.enrich.directions import cause_direction, subject_direction
from causal_etl.enrich.entities.entity import Entity
from causal_etl.enrich.overrides import Finding, apply_feedback
from causal_etl.warehouse.bulk import copy_rows
from causal_models.links import Link
from causal_models.relations import ATTRIBUTES
from causal_models.spans import Span

_EXTRACTIONS = text("""
    SELECT extraction_id, document_id, story_id FROM causal.extractions JOIN causal.story_members USING (document_id)
    WHERE extraction_id = ANY(:ids) ORDER BY extraction_id
""")
_RELATIONS = text("""
    SELECT r.*, document_id FROM causal.relations r JOIN causal.extractions USING (extraction_id)
    WHERE extraction_id = ANY(:ids) AND NOT repeats_stated
    ORDER BY effect_start, cause_start, effect_end, cause_end, kind
""")
# Feedback reaches every revision of its document, and any other where the model finds a relation in that sentence.
_FEEDBACK = text("""
    SELECT e.extraction_id, f.*
    FROM causal.extractions e
    JOIN causal.documents d USING (document_id)
    JOIN causal.documents revision USING (identity)
    JOIN causal.feedback f ON f.document_id = revision.document_id
    WHERE e.extraction_id = ANY(:ids)
    UNION
    SELECT quoted.extraction_id, f.*
    FROM unnest(CAST(:quoted_in AS bigint[]), CAST(:quotes AS text[])) AS quoted (extraction_id, sentence)
    JOIN causal.feedback f USING (sentence)
    ORDER BY feedback_id
""")


def prepare_rewrite(connection: Connection, extraction_ids: Collection[int]) -> Deriver:
    """The slow part of `write_statements`, which needs no lock."""
    relations = defaultdict(list)
    for relation in connection.execute(_RELATIONS, {"ids": list(extraction_ids)}):
        relations[relation.document_id].append(relation)
    return prepare(connection, relations)


def write_statements(
    connection: Connection, extraction_ids: Collection[int], deriver: Deriver | None = None
) -> set[int]:
    """Write, or rewrite, these extractions' statements. Returns their documents, whose stories must be refreshed."""
    ids = {"ids": list(extraction_ids)}
    if not (deriver and deriver.is_current(connection)):
        deriver = Deriver(connection)
    extractions = connection.execute(_EXTRACTIONS, ids).all()
    documents = stored_documents(connection, [extraction.document_id for extraction in extractions])
    findings = _findings(connection, {each.extraction_id: documents[each.document_id].text for each in extractions})
    rows: list[dict[str, Any]] = []
    entities: list[Entity] = []
    for extraction in extractions:
        document, found = documents[extraction.document_id], findings[extraction.extraction_id]
        derived = deriver.derive(document, [(finding.label, finding.quote) for finding in found])
        for finding, columns in zip(found, derived, strict=True):
            if finding.verdict or not columns.aside:
                rows.append(extraction._asdict() | _row(document, finding, columns))
                entities.extend(columns.entities)

    named_before = names.named_in(connection, extraction_ids)
    connection.execute(text("DELETE FROM causal.statements WHERE extraction_id = ANY(:ids)"), ids)
    copy_rows(connection, "causal.statements", rows)
    named = names.record(connection, entities, {topic for row in rows for topic in row["topics"]}, deriver.topics)
    names.forget_unused(connection, named_before - named)
    return set(documents)


def _findings(connection: Connection, texts: dict[int, str]) -> dict[int, list[Finding]]:
    """Each extraction's relations after feedback, given its document's text."""
    ids = {"ids": list(texts)}
    found: dict[int, list[Finding]] = defaultdict(list)
    for relation in connection.execute(_RELATIONS, ids):
        found[relation.extraction_id].append(_finding(relation))
    quoted = [(id_, finding.quote.of(texts[id_])) for id_ in found for finding in found[id_]]
    quotes = {"quoted_in": [id_ for id_, _ in quoted], "quotes": [quote for _, quote in quoted]}
    feedback: dict[int, list[Row[Any]]] = defaultdict(list)
    for verdict in connection.execute(_FEEDBACK, ids | quotes):
        feedback[verdict.extraction_id].append(verdict)
    return {id_: apply_feedback(content, found[id_], feedback[id_]) for id_, content in texts.items()}


def _finding(relation: Row[Any]) -> Finding:
    return Finding(
        label=Link.from_row(relation),
        quote=Span(relation.quote_start, relation.quote_end),
        previous=None if relation.previous_start is None else Span(relation.previous_start, relation.previous_end),
        confidence=relation.confidence,
        relation_id=relation.relation_id,
    )


def _row(document: Document, finding: Finding, derived: Derived) -> dict[str, Any]:
    label = finding.label
    sections_begun = bisect_right(document.sections, label.effect.start, key=attrgetter("start"))
    section = document.sections[sections_begun - 1] if sections_begun else None
    cause = derived.cause_refers_to or label.cause.of(document.text)
    return {
        **_values(document, "title", "published_at"),
        **_values(finding, "relation_id", "confidence", "verdict", "verdict_at", "overridden_at"),
        **{name: value for name, value in label.to_json().items() if name in (*ATTRIBUTES, "kind")},
        **_span("cause", label.cause, document.text),
        **_span("effect", label.effect, document.text),
        **_span("signal", label.signal, document.text),
        **_span("quote", finding.quote, document.text),
        **derived.columns(),
        "cause_direction": cause_direction(cause, derived.cause_entities),
        "subject_direction": subject_direction(derived.subject, label.metric, derived.polarity),
        "previous_sentence": finding.previous and finding.previous.of(document.text),
        "section": section and section.name,
        "heading": section and section.heading,
    }


def _values(holder: object, *names: str) -> dict[str, Any]:
    return {name: getattr(holder, name) for name in names}


def _span(name: str, span: Span | None, content: str) -> dict[str, Any]:
    return {name: span and span.of(content), f"{name}_start": span and span.start, f"{name}_end": span and span.end}
