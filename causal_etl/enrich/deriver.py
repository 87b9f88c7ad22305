"""Deriving the columns of stored documents' relations. It is slow, so it can be done before the write lock is taken."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import UTC
from typing import Any

from sqlalchemy import Connection, Row, text

from causal_etl.documents import Document, Filing, Section
from causal_etl.enrich.derived import Derived, derive
from causal_etl.enrich.entities.company_store import stored_companies
from causal_etl.enrich.topics import load_topics
from causal_models.links import Link
from causal_models.spans import Span

_DOCUMENTS = text("SELECT * FROM causal.documents WHERE document_id = ANY(:ids)")


class Deriver:
    """Remembers its results by all that they depend on, so one that was prepared is never stale."""

    def __init__(self, connection: Connection) -> None:
        self.companies, self.topics = stored_companies(connection), load_topics()
        self._known: dict[Document, dict[str, Derived]] = defaultdict(dict)

    def is_current(self, connection: Connection) -> bool:
        return self.companies is stored_companies(connection) and self.topics is load_topics()

    def derive(self, document: Document, relations: Sequence[tuple[Link, Span]]) -> list[Derived]:
        known, asked = self._known[document], [repr(relation) for relation in relations]
        new = {key: relation for key, relation in zip(asked, relations, strict=True) if key not in known}
        known.update(zip(new, derive(document, list(new.values()), self.companies, self.topics), strict=True))
        return [known[key] for key in asked]


def prepare(connection: Connection, relations: Mapping[int, Iterable[Any]]) -> Deriver:
    """Ready for each document's relations, as a model gives them or as they are stored."""
    deriver = Deriver(connection)
    for document_id, document in stored_documents(connection, relations.keys()).items():
        wanted = (one for one in relations[document_id] if not one.repeats_stated)
        deriver.derive(document, [(Link.from_row(one), Span(one.quote_start, one.quote_end)) for one in wanted])
    return deriver


def stored_documents(connection: Connection, document_ids: Collection[int]) -> dict[int, Document]:
    return {row.document_id: _document(row) for row in connection.execute(_DOCUMENTS, {"ids": list(document_ids)})}


def _document(row: Row[Any]) -> Document:
    filing = Filing(form=row.form, company=row.company, cik=row.cik, sic=row.sic, period=row.period)
    return Document(
        id=row.external_id,
        position=row.position,
        text=row.text,
        title=row.title,
        url=row.url,
        publisher=row.publisher,
        published_at=row.published_at and row.published_at.astimezone(UTC),
        published_precision=row.published_precision,
        tickers=tuple(row.tickers),
        filing=None if filing == Filing() else filing,
        sections=tuple(Section(**section) for section in row.sections),
    )
