"""How stock symbols are written. One on a foreign exchange keeps its mark, since BA is Boeing only in the US."""

import re

LONGEST_TICKER = 20
US_EXCHANGE = re.compile(
    r"(?:nyse|nasdaq|amex|otc|cboe|bats|xnys|xnas|us$)(?!.*(?:stockholm|helsinki|copenhagen|euronext))", re.I
)
US_MARKETS = {"N", "O", "OQ", "A", "K", "P", "PK", "OB", "US"}

_CAPITALISED = re.compile(r"[^:.]*[A-Z](?!pr[A-Z]?$)[a-z]{2}[^:]*")  # but BRKb is a class, and WFCprL a preferred share


def is_name(value: str) -> bool:
    """Whether what stands for a ticker is written as a company's name is. In capitals, Ford is another company."""
    return len(value) < 100 and bool(_CAPITALISED.fullmatch(value))


def plain_ticker(code: str) -> str:
    """A ticker as the SEC writes it: BRK.B is BRK-B, and BA.N is BA."""
    code = code.strip().lstrip("$").upper()
    root, dot, suffix = code.rpartition(".")
    if dot and suffix in ("A", "B"):
        return f"{root}-{suffix}"
    return plain_ticker(root) if dot and suffix in US_MARKETS else code
