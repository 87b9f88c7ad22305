"""The stock symbols in a field, as vendors list them."""

import re

from causal_etl.readers.tables.values import as_text
from causal_etl.readers.word_lists import lists_beside

_LISTS = lists_beside(__file__)
_SUFFIXES = {code: suffix for suffix, codes in _LISTS["exchanges"].items() for code in codes.split()}
_BLOOMBERG = re.compile(
    rf"(?<!\S)([A-Z0-9][A-Z0-9/.-]*)(?: ({'|'.join(_SUFFIXES)})| ([A-Z]{{2}})(?= EQUITY))?( EQUITY)?(?!\S)"
)
_NOT_A_STOCK = re.compile(r" (index|curncy|comdty|govt|corp)$", re.I)
_ISIN = re.compile(r"[A-Z]{2}[A-Z\d]{9}\d")
_MIN_RELEVANCE = 0.3  # Alpha Vantage lists every company that an article mentions in passing


def symbols_in(value: object) -> list[str]:
    if isinstance(value, list):
        return [symbol for part in value for symbol in symbols_in(part)]
    if isinstance(value, dict):
        relevance = str(value.get("relevance_score"))
        passing = re.fullmatch(r"0\.\d+", relevance) and float(relevance) < _MIN_RELEVANCE
        return [] if passing else symbols_in(value.get("ticker") or value.get("symbol") or value.get("name"))
    parts = (" ".join(part.split()).strip("'\"") for part in re.split(r"[,;|\[\]\n]", as_text(value)))
    symbols = (symbol for part in parts if not _NOT_A_STOCK.search(part) for symbol in _spaced(part))
    return [re.sub(r"[-.]US$", "", symbol) for symbol in symbols if not _ISIN.fullmatch(symbol)]


def _spaced(part: str) -> list[str]:
    """A space parts two symbols, as in "XOM CVX", or a symbol from its exchange, as in "HRL LN Equity"."""
    if ":" in part or " " not in part or not (part.isupper() or part.lower().endswith((" equity", " us"))):
        return [part]
    return [
        code.rstrip("/").replace("/", ".") + _SUFFIXES.get(exchange, "")
        for code, exchange, unknown, equity in _BLOOMBERG.findall(part.upper().replace("$", ""))
        if not unknown and (equity or exchange not in _LISTS["also_tickers"])
    ]
