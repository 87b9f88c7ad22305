"""The company list, looked up by ticker, CIK or name."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from causal_etl.enrich.entities.company_names import may_be_same, name_key, short_key


class Company(NamedTuple):
    ticker: str | None = None
    cik: int | None = None
    name: str | None = None
    sic: int | None = None


class CompanyList:
    """Share classes count as one company, under the ticker that is listed first."""

    def __init__(self, entries: Iterable[Company] = ()) -> None:
        self.by_ticker: dict[str, Company] = {}
        self.by_cik: dict[int, Company] = {}
        names: list[tuple[str, Company]] = []
        for entry in _completed(list(entries)):
            company = self.by_cik.get(entry.cik or 0) or self.by_ticker.get(entry.ticker or "") or entry
            if entry.cik:
                self.by_cik.setdefault(entry.cik, company)
            if entry.ticker:
                self.by_ticker.setdefault(entry.ticker, company)
            if entry.name:
                names.append((entry.name, company))
        self._by_name = _unambiguous(names, short_key) | _unambiguous(names, name_key)
        self.names: dict[Company, list[str]] = defaultdict(list)
        for name, company in names:
            self.names[company].append(name)

    def named(self, name: str) -> Company | None:
        return self._by_name.get(name_key(name))


def _completed(entries: Sequence[Company]) -> Iterator[Company]:
    """A user's entry may give no more than a name, and takes the rest from the SEC's entry for that company."""
    by_ticker = {entry.ticker: entry for entry in reversed(entries) if entry.ticker and entry.cik}
    by_cik = {entry.cik: entry for entry in reversed(entries) if entry.ticker and entry.cik}
    names = [(entry.name, by_cik[entry.cik]) for entry in entries if entry.name and entry.cik in by_cik]
    by_name = _unambiguous(names, short_key) | _unambiguous(names, name_key)
    for entry in entries:
        if entry.cik:
            full = by_cik.get(entry.cik)
        elif entry.ticker:
            full = by_ticker.get(entry.ticker)
            full = full if full and may_be_same(entry.name or "", full.name or "") else None
        else:
            full = by_name.get(name_key(entry.name or ""))
        yield entry._replace(ticker=entry.ticker or full.ticker, cik=full.cik) if full else entry


def _unambiguous(names: list[tuple[str, Company]], key: Callable[[str], str]) -> dict[str, Company | None]:
    found: dict[str, Company | None] = {}
    for name, company in names:
        written = key(name)
        found[written] = company if found.get(written, company) == company else None
    return found
