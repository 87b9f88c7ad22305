"""Which company an effect is about. In doubt, none."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

from causal_etl.enrich.entities.companies import Company, CompanyList
from causal_etl.enrich.entities.mentions import Mention, find_mentions
from causal_etl.enrich.entities.vocabulary import ACCOUNTS, COUNTRIES, MARKET_WIDE, OPENERS, QUALIFIERS
from causal_etl.enrich.labels import Label
from causal_etl.tickers import LONGEST_TICKER, plain_ticker
from causal_models.inference.segmenting import sentences
from causal_models.spans import Span

_NOT_A_COMPANYS = {"economy", "rates", "market_price"}
_OPENING_WORDS = 7  # how far into a clause its subject may start

_FILER_ITSELF = re.compile(r"\b(?:[Ww]e|us|[Oo]ur|[Ii]ts|[Tt]he (?:[Cc]ompany|Corporation|Group|Firm|Bank(?! of)))\b")
_PRONOUN = re.compile(r"(?:its|(?<!ing )(?<!makes )(?<!make )(?<!made )it)\b(?!['’])", re.I)  # not "making it hard"
_REFERS_BACK = re.compile(
    r"(?:(?-i:[^A-Z\s]+) ){0,5}(?:its|the (?:company|group|firm|retailer|bank|\w*maker)['’]s)\b|"
    r"the (?:company|group|firm|retailer|lender|airline|[\w -]{0,20}maker)\b|"
    r"(?:the|this) (?:increase|decrease|decline|improvement|growth)$",
    re.I,
)
_BYSTANDER_BEFORE = re.compile(
    r"\b(?:with|from|to|by|than|against|which|analysts? at|(?:founder|head|chief|chairman|director) of|"
    r"(?:like|unlike|except|including|such as)(?: \S+)?) $",
    re.I,
)
_BYSTANDER_AFTER = re.compile(
    r"(?:['’]s| \([^()]{1,30}\))? (?:(?:\w+ ){0,2}shareholder|(?:\w+ )?(?:chief|boss|founder|chairman|CEO) [A-Z]|"
    r"(?i:analyst|economist|strategist|supplier|rival|customer|partner|data|poll|survey|stake|personal)s?\b)"
)
_OTHER_PARTY = re.compile(r"\b(?:from|with|against|than|by)\b")
_NEW_CLAUSE = re.compile(r"\b(?:and|while|but) (?:shares of )?(?=[A-Z])")
_COORDINATED = re.compile(r"\.?(?: ?\([^()]{1,30}\))?(?:,? and(?: [a-z]+){0,2}|,) (?:[A-Z]\w+ (?:rival )?)?[A-Z]")
_OWNS_AFTER = re.compile(r"['’]| shares| stock")
_CAPITALISED = re.compile(r"\b[A-Z][\w&.-]+")
_CLAIMS_THE_EFFECT = re.compile(
    rf"{_CAPITALISED.pattern}(?=['’]s? |, which|, [A-Z]\w+['’]s"
    r"| (?:[a-z]+ed|said|says|is|has|will|cut|sold|bought|rose|fell|shares|stock|sales)\b)"
)


def filer(header: Company, tickers: Sequence[str], companies: CompanyList) -> Company:
    """The company that a filing's header names, completed from the list or else from its cover page."""
    listed = (companies.by_cik.get(header.cik) if header.cik else companies.named(header.name or "")) or header
    ticker = listed.ticker or next(iter(_plain_tickers(tickers)), None)
    return Company(ticker, header.cik or listed.cik, listed.name, header.sic or listed.sic)


def concerns_filer(effect: str, metric: str | None) -> bool:
    """All that a filing says is about its filer, except "oil prices fell" and the like."""
    return metric not in _NOT_A_COMPANYS or bool(_FILER_ITSELF.search(effect))


def _plain_tickers(tickers: Sequence[str]) -> list[str]:
    return [plain_ticker(ticker) for ticker in tickers if 0 < len(ticker) <= LONGEST_TICKER]


class Linker:
    """Links the effects of one article."""

    def __init__(self, text: str, tickers: Sequence[str], companies: CompanyList) -> None:
        tagged = [companies.by_ticker.get(code) or Company(ticker=code) for code in _plain_tickers(tickers)]
        self._text = text
        self._mentions = find_mentions(text, companies, tagged)
        self._tagged = tagged[0] if len(set(tagged)) == 1 else None

    def company(self, label: Label, quote: Span) -> Company | None:
        named = self._within(label.effect)
        return self._named_owner(named, label.effect) if named else self._implied_owner(label, quote)

    def _named_owner(self, named: list[Mention], effect: Span) -> Company | None:
        first = named[0]
        for clause in _NEW_CLAUSE.finditer(self._text, first.span.end, effect.end):
            opener = self._within(Span(clause.end(), clause.end() + 1))
            if opener[0].company != first.company if opener else clause[0].startswith("while"):
                return None
        owns = bool(_OWNS_AFTER.match(self._text, first.span.end)) or first.company == self._topic
        return first.company if self._leads(first, effect, anywhere=owns) else None

    def _implied_owner(self, label: Label, quote: Span) -> Company | None:
        """The owner of "its shares fell" or "sales rose"."""
        effect = label.effect
        if label.metric in _NOT_A_COMPANYS or self._is_about_others(effect):
            return None
        has_account = self._opens_with_account(effect)
        refers_back = bool(_REFERS_BACK.match(self._text, *effect))
        lead_up = Span(quote.start, effect.start)
        named = [mention for mention in self._within(lead_up) if not self._is_bystander(mention)]
        if self._is_about_others(Span(named[0].span.start, effect.start) if named else lead_up):
            return None
        if not named:
            return self._under_discussion(quote) if refers_back or has_account else None
        company = named[0].company
        alone = all(mention.company == company for mention in named)
        if not (alone and self._leads(named[0], lead_up, anywhere=company == self._topic)):
            return None
        if refers_back or _PRONOUN.match(self._text, *effect):
            return company
        # Further down, "Goldman said profit would rise" is as likely a broker's view of someone else.
        is_subject = company == self._topic or (company in self._foremost and not label.cause.touches(named[0].span))
        return company if has_account and is_subject else None

    def _under_discussion(self, quote: Span) -> Company | None:
        """The owner of "sales fell" in a sentence that names no one: the company that the article has kept to."""
        earlier = self._subjects[: bisect_left(self._subjects, quote.start, key=lambda pair: pair[0].start)]
        if not earlier:
            return self._topic
        sentence, company = earlier[-1]
        just_before = self._topic is None and not self._text[sentence.end : quote.start].strip()
        return company if company == self._topic or just_before else None

    @cached_property
    def _subjects(self) -> list[tuple[Span, Company | None]]:
        """The sentences that open with a company, or with several."""
        return [
            (sentence, named[0].company if self._leads(named[0], sentence) else None)
            for sentence in sentences(self._text)
            if (named := self._within(sentence))
            and self._opens(named[0], sentence)
            and not self._is_bystander(named[0])
        ]

    @cached_property
    def _foremost(self) -> set[Company]:
        """The companies in the headline, else the first one named."""
        headline = Span(0, len(self._text.partition("\n")[0]))
        return {mention.company for mention in self._within(headline) or self._mentions[:1]}

    @cached_property
    def _topic(self) -> Company | None:
        """The company that the headline opens with, else the vendor's one ticker if the article names no other."""
        if self._subjects and self._subjects[0][0].start == 0:
            before = _CAPITALISED.findall(self._text, 0, self._mentions[0].span.start)
            return self._subjects[0][1] if all(word.casefold() in self._ordinary_words for word in before) else None
        return self._tagged if all(mention.company == self._tagged for mention in self._mentions) else None

    def _leads(self, mention: Mention, clause: Span, *, anywhere: bool = False) -> bool:
        """Whether the clause is about this company and no other."""
        before = Span(clause.start, mention.span.start)
        if _COORDINATED.match(self._text, mention.span.end, clause.end) or self._text.endswith(" and ", *before):
            return False
        if self._is_bystander(mention) or self._is_about_others(before):
            return False
        return anywhere or self._opens(mention, clause)

    def _opens(self, mention: Mention, clause: Span) -> bool:
        before = Span(clause.start, mention.span.start)
        is_object = _PRONOUN.match(self._text, *before) or _OTHER_PARTY.search(self._text, *before)
        return len(self._words(before)) < _OPENING_WORDS and not is_object

    def _opens_with_account(self, effect: Span) -> bool:
        """As "a 5% drop in online sales" does, and "That pushed down retail sales" does not."""
        words = re.findall(r"[^\W\d][\w-]*", effect.of(self._text))
        place = next((place for place, word in enumerate(words) if word.casefold() in ACCOUNTS), None)
        if place is None:
            return False
        unusual = [word for word in words[:place] if word.casefold() not in QUALIFIERS]
        return len(unusual) <= 2 and not any(word[0].isupper() for word in unusual)

    def _is_bystander(self, mention: Mention) -> bool:
        start, end = mention.span
        return bool(
            _BYSTANDER_BEFORE.search(self._text, max(start - 25, 0), start) or _BYSTANDER_AFTER.match(self._text, end)
        )

    def _is_about_others(self, span: Span) -> bool:
        """Whether a whole market, or a name that is no known company, acts or owns something: "China's sales"."""
        return not MARKET_WIDE.isdisjoint(self._words(span)) or any(
            not any(mention.span.touches(Span(*name.span())) for mention in self._within(span))
            and name[0].casefold() not in self._ordinary_words
            and not (name[0].casefold() in COUNTRIES and self._within(Span(name.end(), name.end() + 4)))
            for name in _CLAIMS_THE_EFFECT.finditer(self._text, *span)
        )

    @cached_property
    def _ordinary_words(self) -> frozenset[str]:
        return OPENERS.union(ACCOUNTS, QUALIFIERS, re.findall(r"(?<![\w.@/])[a-z][a-z-]+", self._text))

    def _within(self, span: Span) -> list[Mention]:
        first, last = (bisect_left(self._mentions, edge, key=lambda mention: mention.span.start) for edge in span)
        return self._mentions[first:last]

    def _words(self, span: Span) -> list[str]:
        """Those outside brackets: (NASDAQ: ACM) is not the index."""
        return re.findall(r"[\w&]+", re.sub(r"\([^()]*\)", " ", span.of(self._text)).casefold())
