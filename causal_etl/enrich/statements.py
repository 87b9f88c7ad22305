"""Writing `statements`: an extraction's relations after feedback, each with its company, figures and context."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any

from sqlalchemy import Connection, Row, text

from causal_etl.documents import Filing
from causal_etl.enrich.clauses import own_clause
from causal_etl.enrich.entities.companies import Company, CompanyList
from causal_etl.enrich.entities.company_store import stored_companies
from causal_etl.enrich.entities.linker import Linker
from causal_etl.enrich.figures import Amount, read_figures
from causal_etl.enrich.labels import Label
from causal_etl.enrich.overrides import Finding, apply_feedback
from causal_etl.warehouse.bulk import copy_rows
from causal_models.spans import Span

_EXTRACTIONS = text("""
    SELECT extraction_id, document_id, story_id, text, title, published_at, tickers, form, company, cik, sic, sections
    FROM causal.extractions JOIN causal.documents USING (document_id) JOIN causal.story_members USING (document_id)
    WHERE extraction_id = ANY(:ids)
""")
_RELATIONS = text("""
    SELECT * FROM causal.relations WHERE extraction_id = ANY(:ids) AND NOT repeats_stated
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


def write_statements(connection: Connection, extraction_ids: Collection[int]) -> set[int]:
    """Write, or rewrite, these extractions' statements. Returns their documents, whose stories must be refreshed."""
    ids = {"ids": list(extraction_ids)}
    extractions = {row.extraction_id: row for row in connection.execute(_EXTRACTIONS, ids)}
    found: dict[int, list[Finding]] = defaultdict(list)
    for relation in connection.execute(_RELATIONS, ids):
        found[relation.extraction_id].append(_finding(relation))
    quoted = [(id_, finding.quote.of(extractions[id_].text)) for id_ in found for finding in found[id_]]
    quotes = {"quoted_in": [id_ for id_, _ in quoted], "quotes": [quote for _, quote in quoted]}
    feedback: dict[int, list[Row[Any]]] = defaultdict(list)
    for verdict in connection.execute(_FEEDBACK, ids | quotes):
        feedback[verdict.extraction_id].append(verdict)

    companies = stored_companies(connection)
    rows: list[dict[str, Any]] = []
    for id_, extraction in extractions.items():
        if findings := apply_feedback(extraction.text, found[id_], feedback[id_]):
            rows.extend(_rows(extraction, findings, companies))
    connection.execute(text("DELETE FROM causal.statements WHERE extraction_id = ANY(:ids)"), ids)
    copy_rows(connection, "causal.statements", rows)
    return {extraction.document_id for extraction in extractions.values()}


def _finding(relation: Row[Any]) -> Finding:
    return Finding(
        label=Label.from_row(relation),
        quote=Span(relation.quote_start, relation.quote_end),
        previous=None if relation.previous_start is None else Span(relation.previous_start, relation.previous_end),
        confidence=relation.confidence,
        relation_id=relation.relation_id,
    )


def _rows(document: Row[Any], findings: list[Finding], companies: CompanyList) -> Iterator[dict[str, Any]]:
    for finding, company in zip(findings, _companies(document, findings, companies), strict=True):
        label = finding.label
        figures = read_figures(own_clause(label.effect.of(document.text)))
        sections_begun = bisect_right(document.sections, label.effect.start, key=lambda section: section["start"])
        section = document.sections[sections_begun - 1] if sections_begun else {}
        yield {
            **_values(document, "extraction_id", "document_id", "story_id", "title", "published_at"),
            **_values(finding, "relation_id", "confidence", "verdict", "verdict_at", "overridden_at"),
            **_values(label, "kind", "modality", "role", "direction", "metric", "drivers"),
            **_values(company, "ticker", "cik", "sic"),
            **_span("cause", label.cause, document.text),
            **_span("effect", label.effect, document.text),
            **_span("signal", label.signal, document.text),
            **_span("quote", finding.quote, document.text),
            **_amount("change", figures.change),
            **_amount("level", figures.level),
            "change_percent": figures.change_percent,
            "company": company.name,
            "previous_sentence": finding.previous and finding.previous.of(document.text),
            "section": section.get("name"),
            "heading": section.get("heading"),
        }


def _companies(document: Row[Any], findings: list[Finding], companies: CompanyList) -> list[Company]:
    filing = Filing(cik=document.cik, company=document.company, sic=document.sic)
    linker = Linker(
        document.text, published_at=document.published_at, tickers=document.tickers, filing=filing, companies=companies
    )
    links = (linker.link(*finding.label.spans, finding.label.metric) for finding in findings)
    return [
        Company(subject.ticker, cik, subject.name, subject.sic) if subject and subject.type == "company" else Company()
        for subject, _, _, cik in links
    ]


def _values(holder: object, *names: str) -> dict[str, Any]:
    return {name: getattr(holder, name) for name in names}


def _span(name: str, span: Span | None, content: str) -> dict[str, Any]:
    return {name: span and span.of(content), f"{name}_start": span and span.start, f"{name}_end": span and span.end}


def _amount(name: str, amount: Amount | None) -> dict[str, Any]:
    return {f"{name}_{part}": getattr(amount, part, None) for part in Amount._fields}
