"""SEC filings by day, chosen by form and company. Each is fetched as a full submission, exhibits included."""

from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveInt, StringConstraints, field_validator

from causal_etl.documents import Rejected
from causal_etl.errors import NotReady, SourceError
from causal_etl.readers.envelope import write_envelope
from causal_etl.sources.base import Context, Item, Source
from causal_etl.sources.edgar_site import EdgarSite, IndexRow, today_in_new_york
from causal_etl.sources.rate_limit import wait_for_turn
from causal_etl.sources.web import Refused, Web
from causal_etl.sources.web_settings import HeaderText, SiteUrl

Code = Annotated[str, StringConstraints(to_upper=True, strip_whitespace=True, min_length=1)]


class EdgarSource(Source):
    type: Literal["edgar"] = "edgar"
    user_agent: HeaderText
    forms: Annotated[frozenset[Code], Field(min_length=1)] = frozenset({"10-K", "10-Q", "8-K"})
    amendments: bool = True
    tickers: frozenset[Code] = frozenset()
    ciks: frozenset[PositiveInt] = frozenset()
    lookback_days: NonNegativeInt = 5
    requests_per_second: Annotated[float, Field(gt=0, le=10)] = 8
    base_url: SiteUrl = "https://www.sec.gov"

    @field_validator("user_agent")
    @classmethod
    def _declares_a_contact(cls, user_agent: str) -> str:
        if "@" not in user_agent or " " not in user_agent:
            raise ValueError('the SEC asks for a name and a contact address, as in "Acme Research data@example.com"')
        return user_agent

    def items(self, day: date | None, context: Context) -> Iterator[Item]:
        turn = partial(wait_for_turn, context.engine, "edgar", self.requests_per_second)
        with closing(Web(trusted=self.base_url, user_agent=self.user_agent, before_request=turn)) as web:
            site = EdgarSite(web, self.base_url, patient=context.patient)
            known = site.ciks_by_ticker() if self.tickers else {}
            found = {ticker: known.get(ticker.replace(".", "-")) for ticker in self.tickers}  # BRK.B is BRK-B there
            ciks = {*self.ciks, *found.values()}
            seen = set()  # the index lists a filing once for each party to it
            for row in site.index(day) if day else self._recent(site):
                if self._wants(row.form) and (not ciks or row.cik in ciks) and row.accession not in seen:
                    seen.add(row.accession)
                    fetch = partial(_fetch, site, row)
                    yield Item(key=row.accession, fingerprint="filed", name=row.url, fetch=fetch)
        # Raised last, so that one delisting does not hold up the other companies.
        if unknown := sorted(ticker for ticker, cik in found.items() if cik is None):
            raise SourceError(f"The SEC lists no ticker {', '.join(unknown)}. Name a delisted company under ciks.")

    def verify(self, context: Context) -> None:
        if self.tickers:
            list(self.items(None, context))  # an unknown ticker is reported at the end

    def _wants(self, form: str) -> bool:
        return form in self.forms or (self.amendments and form.removesuffix("/A") in self.forms)

    def _recent(self, site: EdgarSite) -> Iterator[IndexRow]:
        for back in range(self.lookback_days, -1, -1):
            with suppress(NotReady):
                yield from site.index(today_in_new_york() - timedelta(back))


def _fetch(site: EdgarSite, row: IndexRow, target: Path) -> None:
    try:
        site.download_submission(row.url, target)
    except Refused as refusal:
        if refusal.status not in (404, 410):
            raise
        # The SEC withdraws filings but leaves them in old indexes. Failing would leave the day failed for good.
        write_envelope(target, [Rejected(position="file", reason="withdrawn", detail=str(refusal))])
