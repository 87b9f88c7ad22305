"""Every column of `cause_effects` that is worked out from a document and its relations. It needs no database."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from decimal import Decimal
from typing import Any

from causal_etl.documents import Document
from causal_etl.enrich.amounts import Amount
from causal_etl.enrich.asides import Asides
from causal_etl.enrich.clauses import effect_words, own_clause
from causal_etl.enrich.entities.companies import CompanyList
from causal_etl.enrich.entities.entity import Entity, Links
from causal_etl.enrich.entities.linker import Linker
from causal_etl.enrich.events import read_event
from causal_etl.enrich.figures import Figures, read_figures
from causal_etl.enrich.horizon import Horizons
from causal_etl.enrich.polarity import read_polarity
from causal_etl.enrich.references import References
from causal_etl.enrich.topics import TopicList
from causal_etl.enrich.topics.reading import Topics
from causal_models.links import Link
from causal_models.spans import Span

_LONGEST_NAME = 200  # anything longer is not a name, and may not fit in an index


@dataclass(frozen=True, slots=True, kw_only=True)
class Derived:
    """The data dictionary describes each field but the last two."""

    ticker: str | None
    company: str | None
    cik: int | None
    sic: int | None
    change_value: Decimal | None
    change_unit: str | None
    change_scale: Decimal | None
    change_percent: Decimal | None
    level_value: Decimal | None
    level_unit: str | None
    level_scale: Decimal | None
    subject: str | None
    cause_entities: tuple[str, ...]
    effect_entities: tuple[str, ...]
    topics: tuple[str, ...]
    cause_refers_to: str | None
    effect_refers_to: str | None
    horizon: str | None
    polarity: str | None
    event: str | None
    entities: tuple[Entity, ...]  # the records behind the ids
    aside: bool  # the relation lies in a teaser, a list of links or a disclaimer, and should make no row

    def columns(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in DERIVED_COLUMNS}


DERIVED_COLUMNS = tuple(field.name for field in fields(Derived) if field.name not in ("entities", "aside"))


def derive(
    document: Document, relations: Sequence[tuple[Link, Span]], companies: CompanyList | None, topics: TopicList
) -> list[Derived]:
    """One result for each relation, which is given with the sentences that hold it."""
    if not relations:
        return []
    article = _Article(document, companies, topics)
    return [article.derive(label, quote) for label, quote in relations]


class _Article:
    """What a document's relations share."""

    def __init__(self, document: Document, companies: CompanyList | None, topics: TopicList) -> None:
        self._text = document.text
        self._linker = Linker(
            document.text,
            published_at=document.published_at,
            tickers=document.tickers,
            filing=document.filing,
            companies=companies,
        )
        self._asides = Asides(document.text, is_filing=document.filing is not None)
        self._references = References(document.text, self._names_entity, self._asides.hold)
        self._topics = Topics(document.text, topics, self._names_entity)
        self._horizons = Horizons(document)

    def derive(self, label: Link, quote: Span) -> Derived:
        text = self._text
        cause_source, effect_source = map(self._references.antecedent, label.spans, reversed(label.spans))
        links = self._linker.link(
            *label.spans, label.metric, cause_refers_to=cause_source, effect_refers_to=effect_source
        )
        links = _without_overlong(links)
        company = links.subject if links.subject and links.subject.type == "company" else None
        clause = own_clause(effect_source.of(text) if effect_source else effect_words(text, label, quote))
        figures = Figures() if effect_source else read_figures(clause, label.metric)
        signal = label.signal.of(text) if label.signal else ""
        event = read_event(clause, label.metric)
        topics = [topic for span in (cause_source, label.cause) if span for topic in self._topics.of(span)]
        return Derived(
            ticker=company.ticker if company else None,
            company=company.name if company else None,
            cik=links.cik,
            sic=company.sic if company else None,
            **_amount("change", figures.change),
            change_percent=figures.change_percent,
            **_amount("level", figures.level),
            subject=links.subject.id if links.subject else None,
            cause_entities=tuple(entity.id for entity in links.cause_entities),
            effect_entities=tuple(entity.id for entity in links.effect_entities),
            topics=tuple(dict.fromkeys(topic for topic in topics if len(topic) <= _LONGEST_NAME)),
            cause_refers_to=cause_source and cause_source.of(text),
            effect_refers_to=effect_source and effect_source.of(text),
            horizon=self._horizons.read(label, quote, clause, figures),
            polarity=read_polarity(label, clause, signal, event, links.subject.type if links.subject else None),
            event=event,
            entities=(*links.cause_entities, *links.effect_entities),
            aside=any(map(self._asides.hold, label.spans)),
        )

    def _names_entity(self, span: Span) -> bool:
        return bool(self._linker.entities(span))


def _without_overlong(links: Links) -> Links:
    def fits(entity: Entity) -> bool:
        return max(len(entity.id), len(entity.name or "")) <= _LONGEST_NAME

    subject = links.subject if links.subject and fits(links.subject) else None
    causes, effects = (tuple(filter(fits, side)) for side in (links.cause_entities, links.effect_entities))
    return Links(subject, causes, effects, links.cik)


def _amount(name: str, amount: Amount | None) -> dict[str, Any]:
    return {f"{name}_{part}": getattr(amount, part, None) for part in Amount._fields}
