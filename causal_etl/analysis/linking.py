"""Which company an effect is about. In doubt, none."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from causal_etl.analysis.companies import LONGEST_TICKER, Company, CompanyList, plain_ticker
from causal_etl.analysis.labels import Label
from causal_etl.analysis.mentions import Mention, find_mentions
from causal_etl.analysis.vocabulary import ACCOUNTS, MARKET_WIDE
from causal_models.spans import Span

_NOT_A_COMPANYS = {"economy", "rates", "market_price"}
_REFERS_BACK = re.compile(r"\b(?:its|our|the (?:company|group|firm|retailer|bank|stock))\b|^(?:it|we)\b", re.I)
_BYSTANDER_BEFORE = re.compile(r"\b(?:with|from|to|by|than|against|like|including|as|analysts? at|and|rival) $")
_BYSTANDER_AFTER = re.compile(r"(?:['’]s)? (?:analyst|economist|strategist|supplier|rival|customer|partner)s?\b")


def filer(header: Company, tickers: Sequence[str], companies: CompanyList) -> Company:
    """The company that a filing's header names, completed from the list or else from its cover page."""
    listed = (companies.by_cik.get(header.cik) if header.cik else companies.named(header.name or "")) or header
    ticker = listed.ticker or next(iter(_plain_tickers(tickers)), None)
    return Company(ticker, listed.cik, listed.name, header.sic or listed.sic)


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
        effect, metric = label.effect, label.metric
        words = re.findall(r"[\w&]+", effect.of(self._text).casefold())
        if named := self._within(effect):
            return self._owner(named, effect)
        if metric in _NOT_A_COMPANYS or MARKET_WIDE.intersection(words):
            return None
        if not (_REFERS_BACK.search(effect.of(self._text)) or ACCOUNTS.intersection(words[:6])):
            return None
        return self._under_discussion(effect)

    def _within(self, span: Span) -> list[Mention]:
        first, last = (bisect_left(self._mentions, edge, key=lambda found: found.span.start) for edge in span)
        return self._mentions[first:last]

    def _is_bystander(self, mention: Mention) -> bool:
        start, end = mention.span
        return bool(
            _BYSTANDER_BEFORE.search(self._text, max(start - 15, 0), start) or _BYSTANDER_AFTER.match(self._text, end)
        )

    def _owner(self, named: list[Mention], effect: Span) -> Company | None:
        return None if self._is_bystander(named[0]) else named[0].company

    def _under_discussion(self, effect: Span) -> Company | None:
        earlier = self._within(Span(0, effect.start))
        return earlier[-1].company if earlier else self._tagged
