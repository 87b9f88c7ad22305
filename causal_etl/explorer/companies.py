"""Works out which company someone means by a ticker, a CIK or a name."""

import re
from typing import NamedTuple

from sqlalchemy import Connection, text

from causal_etl.enrich.entities.company_names import name_key, short_key
from causal_etl.tickers import plain_ticker

# Hops through the index from one name to the next, and so never reads a company's other rows.
_STARTING_WITH = text("""
    WITH RECURSIVE names AS (
        (
            SELECT lower(company) COLLATE "C" AS key, company, ticker FROM causal.statements
            WHERE company IS NOT NULL AND lower(company) COLLATE "C" >= lower(:start) ORDER BY key, ticker LIMIT 1
        )
        UNION ALL
        SELECT next.* FROM names, LATERAL (
            SELECT lower(company) COLLATE "C" AS key, company, ticker FROM causal.statements
            WHERE company IS NOT NULL AND lower(company) COLLATE "C" > names.key ORDER BY key, ticker LIMIT 1
        ) next
        WHERE starts_with(names.key, lower(:start))
    )
    SELECT key, company, ticker FROM names WHERE starts_with(key, lower(:start)) LIMIT :most
""")
_HAS_TICKER = text("SELECT min(ticker) IS NOT NULL FROM causal.statements WHERE ticker = :ticker")
_MOST_NAMES = 500


class Name(NamedTuple):
    key: str
    company: str
    ticker: str | None


class Companies(NamedTuple):
    """A statement matches on any one of these."""

    tickers: tuple[str, ...] = ()
    names: tuple[str, ...] = ()  # in lower case
    cik: int | None = None


def starting_with(connection: Connection, start: str, most: int = _MOST_NAMES) -> list[Name]:
    return [Name(*row) for row in connection.execute(_STARTING_WITH, {"start": start, "most": most})]


def meant_by(connection: Connection, typed: str) -> Companies:
    """In capitals, a ticker comes before a name: FORD is Forward Industries, and Ford is Ford Motor."""
    ticker = plain_ticker(typed)
    is_ticker = connection.scalar(_HAS_TICKER, {"ticker": ticker})
    if is_ticker and typed == typed.upper():
        return Companies(tickers=(ticker,))
    if re.fullmatch("[0-9]{1,10}", typed):
        return Companies(cik=int(typed))
    key = name_key(typed)
    alike = starting_with(connection, re.split(r"\W", typed)[0] or typed) + starting_with(connection, typed)
    named = [name for name in alike if key in (name_key(name.company), short_key(name.company))]
    if not named and not is_ticker and not typed.isupper():
        named = [name for name in alike if name_key(name.company).startswith(key)]
    if not named:
        return Companies(tickers=(ticker,))
    return Companies(tuple({name.ticker for name in named if name.ticker}), tuple({name.key for name in named}))
