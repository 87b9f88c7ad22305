"""The entities of one document's relations."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime

from causal_etl.documents import Filing
from causal_etl.enrich.entities.companies import NOW, Company, CompanyList, shipped_companies
from causal_etl.enrich.entities.company_names import may_be_same, name_words
from causal_etl.enrich.entities.entity import Entity, Links, Mention
from causal_etl.enrich.entities.sectors import sector_of
from causal_etl.enrich.entities.subjects.article import Article
from causal_etl.enrich.entities.subjects.discourse import Discourse
from causal_etl.enrich.entities.subjects.effects import find_subject
from causal_etl.enrich.entities.subjects.focus import Focus
from causal_etl.enrich.entities.subjects.implied import Pointer
from causal_etl.enrich.entities.subjects.owners import owner
from causal_etl.enrich.entities.subjects.tokens import opening_phrases
from causal_etl.tickers import LONGEST_TICKER, plain_ticker
from causal_models.spans import Span

_NOT_A_COMPANYS = ("economy", "rates", "market_price")
_FILER_ITSELF = re.compile(r"\b(?:[Ww]e|us|[Oo]ur|[Ii]ts|[Tt]he (?:[Cc]ompany|Corporation|Group|Firm|Bank(?! of)))\b")
_WITH_A_NOUN = re.compile(r"\b(?:the|this|that|these|those|such) \w", re.I)  # "the fall", but not "all of that"
_LONGEST_POINTER = 9  # words
_POINTING_WORDS = ("its", "we", "our", "the")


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
        self._companies = companies or shipped_companies()
        self._day = published_at.date().isoformat() if published_at else NOW
        self._filing = filing if filing and (filing.cik or filing.company) else None
        codes = [code for code in tickers if 0 < len(code) <= LONGEST_TICKER]
        self._filer = self._filer_of(self._filing, codes) if self._filing else None
        tagged = [self._filer] if self._filer else list(dict.fromkeys(map(self._tagged, codes)))
        self._article = Article(text, self._companies, self._day, tagged)
        self._discourse = Discourse(self._article, Focus(self._article, self._only(tagged)), self._filer)
        self._ciks: dict[Entity, int | None] = {}

    def mentions(self, span: Span) -> list[Mention]:
        """The names in a span."""
        return self._article.within(span)

    def entities(self, span: Span) -> tuple[Entity, ...]:
        """Those that the span names or refers to, each once, in order."""
        tokens = self._article.tokens(span)
        found = [token.entity for token in tokens]
        for place, token in enumerate(tokens):
            if token.word in _POINTING_WORDS and not token.entity:
                pointer = owner(opening_phrases(tokens[: place + _LONGEST_POINTER], place)[0][:1], None)
                if isinstance(pointer, Pointer):
                    found[place] = self._discourse.resolve(pointer)
            elif token.word == "it" and not place and len(tokens) > 1:  # alone, it stands for an event
                found[place] = find_subject(self._article, self._discourse, span, None)
        return _each_once(found)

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
        subject = self._subject(effect, metric)
        if not subject and effect_refers_to and _WITH_A_NOUN.search(self._article.text, *effect):
            subject = self._subject(effect_refers_to, metric)
        return Links(
            subject,
            self._in(cause, cause_refers_to),
            _each_once([subject, *self._in(effect, effect_refers_to)]),
            self._cik(subject) if subject else None,
        )

    def _in(self, *spans: Span | None) -> tuple[Entity, ...]:
        return _each_once(entity for span in spans if span for entity in self.entities(span))

    def _subject(self, effect: Span, metric: str | None) -> Entity | None:
        """All that a filing says is about its filer, except "oil prices fell" and the like."""
        if self._filer and (metric not in _NOT_A_COMPANYS or _FILER_ITSELF.search(self._article.text, *effect)):
            return self._filer
        return find_subject(self._article, self._discourse, effect, metric)

    def _cik(self, subject: Entity) -> int | None:
        if self._filing and subject == self._filer:
            return self._filing.cik or subject.cik
        if subject not in self._ciks:
            self._ciks[subject] = subject.cik if subject.cik and self._had_its_cik(subject) else None
        return self._ciks[subject]

    def _had_its_cik(self, company: Entity) -> bool:
        """False if the CIK was yet to be used, or was then that of a buyer that has since taken this company's name."""
        if not self._companies.has_begun(company.cik, self._day):
            return False
        then = self._companies.former_name(company.cik, self._day)
        if not then or may_be_same(then, company.name or ""):
            return True
        first_word = next(iter(name_words(then)), "")
        return bool(re.search(rf"\b{re.escape(first_word)}", self._article.text, re.I))

    def _only(self, tagged: Sequence[Entity]) -> Entity | None:
        """A vendor's ticker, if it gave just one, as the text knows that company."""
        if len(tagged) != 1:
            return None
        named = (entity for _, entity in self._article.mentions if entity.ticker and entity.ticker == tagged[0].ticker)
        return next(named, tagged[0])

    def _tagged(self, code: str) -> Entity:
        ticker = plain_ticker(code)
        listed = self._companies.with_ticker(code, self._day) or self._companies.with_ticker(ticker, self._day)
        if not listed and len(code) > 3:  # a name in capitals: TESLA
            listed = self._companies.named(code, self._day)
        return listed or self._companies.unlisted(Company(ticker))

    def _filer_of(self, filing: Filing, codes: Sequence[str]) -> Entity:
        """The company that a filing's header names, completed from the lists or else from its cover page."""
        listed = self._companies.with_cik(filing.cik)
        if not listed and (named := self._companies.named(filing.company or "", self._day)):
            is_same = not (filing.cik and named.cik) or not self._companies.has_begun(named.cik, self._day)
            listed = named if is_same else None
        ticker = plain_ticker(codes[0]) if codes else None
        if not listed:
            return self._companies.unlisted(Company(ticker, filing.cik, filing.company, filing.sic))
        sic = filing.sic or listed.sic
        return listed._replace(
            ticker=listed.ticker or ticker, cik=listed.cik or filing.cik, sic=sic, sector=sector_of(sic)
        )


def _each_once(entities: Iterable[Entity | None]) -> tuple[Entity, ...]:
    return tuple({entity.id: entity for entity in entities if entity}.values())
