"""The entities of one document's relations."""

from collections.abc import Sequence
from datetime import datetime

from causal_etl.documents import Filing
from causal_etl.enrich.entities import linking
from causal_etl.enrich.entities.companies import Company, CompanyList
from causal_etl.enrich.entities.company_names import name_words
from causal_etl.enrich.entities.entity import Entity, Links
from causal_etl.enrich.entities.mentions import find_mentions
from causal_etl.enrich.labels import Label
from causal_models.spans import Span


class Linker:
    """Reads a document once, and then links any number of its relations. `text` opens with the headline."""

    def __init__(
        self,
        text: str,
        *,
        published_at: datetime | None = None,
        tickers: Sequence[str] = (),
        filing: Filing | None = None,
        companies: CompanyList | None = None,
    ) -> None:
        companies = companies or CompanyList()
        self._text = text
        self._mentions = find_mentions(text, companies)
        self._article = linking.Linker(text, tickers, companies)
        self._filer = None
        if filing and (filing.cik or filing.company):
            self._filer = linking.filer(Company(None, filing.cik, filing.company, filing.sic), tickers, companies)

    def entities(self, span: Span) -> tuple[Entity, ...]:
        """Those that the span names or refers to, each once, in order."""
        return tuple(dict.fromkeys(_entity(found.company) for found in self._mentions if span.touches(found.span)))

    def link(
        self,
        cause: Span,
        effect: Span,
        metric: str | None,
        *,
        cause_refers_to: Span | None = None,
        effect_refers_to: Span | None = None,
    ) -> Links:
        """The `refers_to` spans are the earlier words that "this" or "the move" stands for."""
        if self._filer:
            company = self._filer if linking.concerns_filer(effect.of(self._text), metric) else None
        else:
            label = Label(cause=cause, effect=effect_refers_to or effect, metric=metric)
            company = self._article.company(label, cause.joined(effect))
        subject = _entity(company) if company else None
        effect_entities = (*([subject] if subject else []), *self.entities(effect_refers_to or effect))
        cause_entities = self.entities(cause_refers_to or cause)
        return Links(subject, cause_entities, tuple(dict.fromkeys(effect_entities)), company.cik if company else None)


def _entity(company: Company) -> Entity:
    key = company.ticker or "_".join(name_words(company.name or "")) or company.cik
    return Entity(f"company:{key}", "company", company.name, company.ticker, company.cik, company.sic)
