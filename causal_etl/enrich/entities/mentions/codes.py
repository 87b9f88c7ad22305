"""The stock code in brackets after a name: `(NYSE: ACM)`, `( ACM.N )`, `<ACM.N>`, `(ACM -1.25%)`, `(ACM)`."""

import re
from typing import NamedTuple

from causal_etl.tickers import US_EXCHANGE, US_MARKETS, plain_ticker

_CODE = re.compile(
    r"""\.?['’]?s?\ ?[(\[<]\ ?(?:
      (?P<exchange>[A-Za-z][A-Za-z\ .-]{1,24}?)\ ?:\ ?(?P<symbol>[A-Z\d]{1,10}(?:[.-][A-Z]{1,2})?)\b[^()\n]{0,60}
    | (?P<ric>[A-Z\d]{1,8}[a-z]{0,2}(?:_p)?)\.(?P<market>[A-Z]{1,2})
    | (?P<quoted>[A-Z]{1,5}(?:\.[A-Z])?)\ [-+−]?\d+\.\d\d%
    | \$?(?P<bare>[A-Z]{1,5}(?:-[A-Z])?)(?:,\ ?[A-Z]{1,5})?
    )\ ?[)\]>]""",
    re.VERBOSE,
)
_FOREIGN_EXCHANGE = re.compile(r"[A-Z][A-Z .-]{1,7}$|Euronext|Nasdaq|Xetra")


class Code(NamedTuple):
    ticker: str
    symbol: str  # without its exchange
    in_us: bool
    bare: bool  # with no exchange, and so as likely an abbreviation


def code_at(text: str, position: int) -> Code | None:
    if not (code := _CODE.match(text, position)):
        return None
    if bare := code["bare"]:
        return Code(bare, bare, in_us=True, bare=True)
    if code["market"] == "UL":  # Reuters's mark for an unlisted company
        return None
    if ric := code["ric"]:
        in_us = code["market"] in US_MARKETS
        root = re.sub(r"(?<=[A-Z])([ab])$", r"-\1", ric).upper()
        return Code(root if in_us else f"{ric}.{code['market']}", root, in_us, bare=False)
    symbol = plain_ticker(code["symbol"] or code["quoted"])
    if code["quoted"] or US_EXCHANGE.match(code["exchange"]):
        return Code(symbol, symbol, in_us=True, bare=False)
    if _FOREIGN_EXCHANGE.match(code["exchange"]) and code["exchange"] != "ID":  # a wire's link to another story
        return Code(f"{code['exchange'].upper()}:{code['symbol']}", symbol, in_us=False, bare=False)
    return None
