"""Every column of `cause_effects` that is worked out from a document and its relations. It needs no database."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from decimal import Decimal
from typing import Any

from causal_etl.analysis.labels import Label
from causal_etl.documents import Document
from causal_etl.enrich.asides import find_asides
from causal_etl.enrich.entities.companies import Company, CompanyList
from causal_etl.enrich.entities.linking import Linker, concerns_filer, filer
from causal_etl.enrich.events import read_event
from causal_etl.enrich.figures import Amount, read_figures
from causal_etl.enrich.horizon import read_horizon
from causal_etl.enrich.polarity import read_polarity
from causal_etl.enrich.references import antecedent
from causal_etl.enrich.topics import TopicList
from causal_etl.enrich.wording.phrases import plain_words
from causal_models.inference.segmenting import sentences
from causal_models.spans import Span


@dataclass(frozen=True, slots=True, kw_only=True)
class Derived:
    """The data dictionary describes each field but the last."""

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
    aside: bool  # the relation lies in a teaser, a list of links or a disclaimer, and should make no row

    def columns(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in DERIVED_COLUMNS}


DERIVED_COLUMNS = tuple(field.name for field in fields(Derived) if field.name != "aside")


def derive(
    document: Document, relations: Sequence[tuple[Label, Span]], companies: CompanyList, topics: TopicList
) -> list[Derived]:
    """One result for each relation, which is given with the sentences that hold it."""
    if not relations:
        return []
    article = _Article(document, companies, topics)
    return [article.derive(label, quote) for label, quote in relations]


class _Article:
    """What a document's relations share."""

    def __init__(self, document: Document, companies: CompanyList, topics: TopicList) -> None:
        self._document, self._companies, self._topics = document, companies, topics
        self._asides = find_asides(document.text)
        self._sentences = sentences(document.text)
        self._linker = Linker(document.text, document.tickers, companies)

    def derive(self, label: Label, quote: Span) -> Derived:
        text = self._document.text
        effect = label.effect.of(text)
        previous = next((one for one in reversed(self._sentences) if one.end <= quote.start), None)
        cause_source, effect_source = (antecedent(text, span, previous) for span in label.spans)
        company = self._company(label, quote)
        figures = read_figures(effect)
        event = read_event(effect, label.metric)
        found = self._topics.find(plain_words((cause_source or label.cause).of(text)))
        subject = company.ticker and f"company:{company.ticker}"
        return Derived(
            ticker=company.ticker,
            company=company.name,
            cik=company.cik,
            sic=company.sic,
            **_amount("change", figures.change),
            change_percent=figures.change_percent,
            **_amount("level", figures.level),
            subject=subject,
            cause_entities=(),
            effect_entities=(subject,) if subject else (),
            topics=tuple(dict.fromkeys(one.name for one in found)),
            cause_refers_to=cause_source and cause_source.of(text),
            effect_refers_to=effect_source and effect_source.of(text),
            horizon=read_horizon(effect),
            polarity=read_polarity(label, effect, label.signal.of(text) if label.signal else "", event),
            event=event,
            aside=any(aside.touches(span) for aside in self._asides for span in label.spans),
        )

    def _company(self, label: Label, quote: Span) -> Company:
        filing = self._document.filing
        if not (filing and (filing.cik or filing.company)):
            return self._linker.company(label, quote) or Company()
        own = filer(Company(None, filing.cik, filing.company, filing.sic), self._document.tickers, self._companies)
        return own if concerns_filer(label.effect.of(self._document.text), label.metric) else Company()


def _amount(name: str, amount: Amount | None) -> dict[str, Any]:
    return {f"{name}_{part}": getattr(amount, part, None) for part in Amount._fields}
