"""The company lists, shipped and loaded, as one index by name, ticker and CIK."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from causal_etl.enrich.entities.company_names import (
    full_key,
    has_legal_form,
    may_be_same,
    name_key,
    name_keys,
    name_words,
    short_key,
)
from causal_etl.enrich.entities.entity import Entity
from causal_etl.enrich.entities.sectors import sector_of
from causal_etl.enrich.entities.vocabulary import ordinary_words, table

# Days are ISO strings, which sort as dates do. An undated text is read as of now.
ALWAYS, NOW = "", "9999"
_SHIPPED_ON = "2026-07-01"  # the date of the SEC's list in `data/`


class Company(NamedTuple):
    """An entry in a user's list."""

    ticker: str | None = None
    cik: int | None = None
    name: str | None = None
    sic: int | None = None


class Authority(IntEnum):
    """Where a name or a ticker comes from, the most trusted first."""

    OWN = 0
    KNOWN = 1
    BRAND = 2
    LARGE = 3  # a large filer in the SEC's list
    SEC = 4
    FORMER = 5


class Claim(NamedTuple):
    """That a name or a ticker meant this company between two days."""

    id: str
    source: Authority
    since: str = ALWAYS
    until: str = NOW
    in_capitals: bool = False  # "UPS" is the company, and "Ups" is not

    def holds_on(self, day: str) -> bool:
        return self.since <= day <= self.until


class CompanyList:
    """The shipped lists, under a newer one from the SEC and under the user's own.

    Share classes count as one company, under the ticker that is listed first.
    """

    def __init__(self, own: Iterable[Company] = (), sec: Iterable[Company] = ()) -> None:
        self._entities: dict[str, Entity] = {}
        self._ids: dict[int, str] = {}
        self._by_name: dict[str, list[Claim]] = defaultdict(list)
        self._by_ticker: dict[str, list[Claim]] = defaultdict(list)
        self._other_names: dict[str, list[str]] = defaultdict(list)
        self._first_days: dict[int, str] = {}
        self._former_names: dict[int, list[tuple[str, str, str]]] = defaultdict(list)
        self._add_known()
        self._add_sec()
        self._add_former_names()
        self._add_loaded(sec, Authority.LARGE)
        self._add_loaded(own, Authority.OWN)

    def __getitem__(self, id_: str) -> Entity:
        return self._entities[id_]

    def get(self, id_: str) -> Entity | None:
        return self._entities.get(id_)

    def with_cik(self, cik: int | None) -> Entity | None:
        return self._entities.get(self._ids.get(cik or 0, ""))

    def with_ticker(self, ticker: str, day: str = NOW, name: str | None = None) -> Entity | None:
        """Who had this ticker on that day. Given a name, only a company that could bear it."""
        claims = [claim for claim in self._by_ticker.get(ticker, ()) if not name or self.may_bear(claim.id, name)]
        claim = _best(claims, day)
        return self._entities[claim.id] if claim else None

    def claim(self, name: str, day: str = NOW) -> Claim | None:
        """Who went by this name on that day."""
        claims = self._by_name.get(name_key(name), [])
        if (key := full_key(name)) != name_key(name) and (exact := self._by_name.get(key)):
            held = [claim for claim in exact if claim.holds_on(day)] or ([] if claims else exact)
            claims = [*held, *(claim for claim in claims if not held or claim.source == Authority.OWN)]
        if not claims or not name_key(name):
            return None
        return _best([claim for claim in claims if not claim.in_capitals or _opens_in_capitals(name)], day)

    def named(self, name: str, day: str = NOW) -> Entity | None:
        claim = self.claim(name, day)
        return self._entities[claim.id] if claim else None

    def is_brand(self, name: str, day: str = NOW) -> bool:
        claim = self.claim(name, day)
        return claim is not None and claim.source == Authority.BRAND

    def names(self, id_: str) -> list[str]:
        entity = self._entities.get(id_)
        former = self._former_names.get(entity.cik or 0, ()) if entity else ()
        return [*([entity.name] if entity and entity.name else []), *self._other_names.get(id_, ())] + [
            name for name, _, _ in former
        ]

    def familiar_names(self, start: str) -> dict[str, str]:
        """Of the well-known names and brands, and the user's own, the keys that start so, with their ids."""
        starting = ((key, claims) for key, claims in self._by_name.items() if key.startswith(start))
        return {key: claim.id for key, claims in starting for claim in claims if claim.source <= Authority.BRAND}

    def may_bear(self, id_: str, name: str) -> bool:
        return any(may_be_same(name, own) for own in self.names(id_))

    def has_begun(self, cik: int | None, day: str) -> bool:
        """False before a successor, or a new filer, first used this CIK."""
        return self._first_days.get(cik or 0, ALWAYS) <= day

    def former_name(self, cik: int | None, day: str) -> str | None:
        """What it filed under on that day, if that is not its name now."""
        return next((name for name, since, until in self._former_names.get(cik or 0, ()) if since <= day < until), None)

    def unlisted(self, company: Company) -> Entity:
        """The entity for one that no list has. It goes by its name if its ticker is another company's id."""
        by_name = "_".join(name_words(company.name or "")) or company.cik or company.name
        is_free = company.ticker and not (by_name and f"company:{company.ticker}" in self._entities)
        return _entity(f"company:{company.ticker if is_free else by_name}", company)

    def _add_known(self) -> None:
        for key, ticker, name, cik, sic, year, codes, names, brands in table("known-companies.csv"):
            id_, until = f"company:{key}", f"{year}-12-31" if year else NOW
            self._keep(id_, Company(ticker or None, int(cik) if cik else None, name, int(sic) if sic else None))
            if ticker:
                self._by_ticker[ticker].append(Claim(id_, Authority.KNOWN, until=until))
            for code in codes.split():
                self._by_ticker[code].append(Claim(id_, Authority.FORMER, until=until))
            for source, written in ((Authority.KNOWN, f"{name};{names}"), (Authority.BRAND, brands)):
                for alias in filter(None, written.split(";")):
                    self._other_names[id_].append(alias)
                    needs_ending = has_legal_form(alias) or name_key(alias) in ordinary_words()
                    claim = Claim(id_, source, until=until, in_capitals=alias.isupper() and alias.isalpha())
                    self._by_name[full_key(alias) if needs_ending else name_key(alias)].append(claim)

    def _add_sec(self) -> None:
        rows = table("sec-companies.csv")
        for (number, name, codes, sic, since, large), key in zip(
            rows, name_keys([row[1] for row in rows]), strict=True
        ):
            cik, tickers, industry = int(number), codes.split(), int(sic) if sic else None
            if known := self.with_cik(cik):
                id_ = known.id
                self._other_names[id_].append(name)
                self._keep(id_, Company(known.ticker, cik, known.name, known.sic or industry))
            else:
                id_ = f"company:{tickers[0]}"
                self._keep(id_, Company(tickers[0], cik, name, industry))
            claim = Claim(id_, Authority.LARGE if large == "1" else Authority.SEC, since)
            self._first_days[cik] = since
            self._by_name[key].append(claim)
            for ticker in tickers:
                self._by_ticker[ticker].append(claim)

    def _add_former_names(self) -> None:
        rows = table("sec-former-names.csv")
        for (cik, name, since, until), key in zip(rows, name_keys([row[1] for row in rows]), strict=True):
            self._former_names[int(cik)].append((name, since, until))
            self._by_name[key].append(Claim(self._ids[int(cik)], Authority.FORMER, since, until))

    def _add_loaded(self, entries: Iterable[Company], source: Authority) -> None:
        """An entry keeps the id of the company that it describes, and takes from that one what it leaves out."""
        described: set[str] = set()
        for entry in entries:
            listed = self._described_by(entry, described)
            id_ = listed.id if listed else self.unlisted(entry).id
            if id_ not in described:
                described.add(id_)
                if listed and listed.name:
                    self._other_names[id_].append(listed.name)
                old = listed or _entity(id_, Company())
                if source != Authority.OWN and entry.cik and old.cik and entry.cik > old.cik:
                    self._first_days[entry.cik] = _SHIPPED_ON  # a successor that the shipped list did not know
                self._keep(
                    id_, Company(entry.ticker or old.ticker, entry.cik or old.cik, entry.name, entry.sic or old.sic)
                )
            elif entry.cik:
                self._ids.setdefault(entry.cik, id_)
            claim = Claim(
                id_, source, ALWAYS if source == Authority.OWN else self._first_days.get(entry.cik or 0, ALWAYS)
            )
            if entry.ticker:
                self._by_ticker[entry.ticker].insert(0, claim)
            if entry.name:
                self._other_names[id_].append(entry.name)
                self._by_name[name_key(entry.name)].insert(0, claim)
                if (short := short_key(entry.name)) not in self._by_name or source == Authority.OWN:
                    self._by_name[short].append(claim)

    def _described_by(self, entry: Company, described: set[str]) -> Entity | None:
        if listed := self.with_cik(entry.cik):
            return listed
        if not entry.ticker:
            named = self.named(entry.name or "")
            return named if named and not (entry.cik and named.cik) else None
        earlier = next((claim.id for claim in self._by_ticker.get(entry.ticker, ()) if claim.id in described), None)
        return self._entities[earlier] if earlier else self.with_ticker(entry.ticker, name=entry.name)

    def _keep(self, id_: str, company: Company) -> None:
        self._entities[id_] = _entity(id_, company)
        if company.cik:
            self._ids[company.cik] = id_


@cache
def shipped_companies() -> CompanyList:
    return CompanyList()


def _entity(id_: str, company: Company) -> Entity:
    return Entity(id_, "company", company.name, company.ticker, company.cik, company.sic, sector_of(company.sic))


def _opens_in_capitals(name: str) -> bool:
    return name[:2].isupper() or len(name_words(name)) > 1


def _best(claims: Sequence[Claim], day: str) -> Claim | None:
    """The most trusted claim that holds, unless two companies have an equal one. One with an end comes first."""
    if len(claims) < 2:
        return claims[0] if claims else None

    def rank(claim: Claim) -> tuple[bool, int, bool]:
        return not claim.holds_on(day), claim.source, claim.until == NOW

    best = min(claims, key=rank)
    return None if any(rank(claim) == rank(best) and claim.id != best.id for claim in claims) else best
