"""The company list, looked up by ticker, CIK or name."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from causal_etl.analysis.company_names import name_key, short_key

LONGEST_TICKER = 20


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
        for entry in entries:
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


def plain_ticker(code: str) -> str:
    """A ticker as the SEC writes it: BRK.B is BRK-B. Other suffixes name a foreign exchange, and stay."""
    code = code.strip().lstrip("$").upper()
    return f"{code[:-2]}-{code[-1]}" if code.endswith((".A", ".B")) else code


def _unambiguous(names: list[tuple[str, Company]], key: Callable[[str], str]) -> dict[str, Company | None]:
    found: dict[str, Company | None] = {}
    for name, company in names:
        written = key(name)
        found[written] = company if found.get(written, company) == company else None
    return found
