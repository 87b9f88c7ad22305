"""Who an article belongs to: the wire service it credits, else the outlet that ran it."""

import re
from urllib.parse import urlsplit

_WIRES = {
    "reuters": "Reuters",
    "thomson reuters foundation": "Reuters",
    "reuters breakingviews": "Reuters",
    "bloomberg": "Bloomberg",
    "bloomberg opinion": "Bloomberg",
    "bloomberg businessweek": "Bloomberg",
    "ap": "Associated Press",
    "associated press": "Associated Press",
    "afp": "AFP",
    "dow jones": "Dow Jones",
    "marketwatch": "MarketWatch",
    "business wire": "Business Wire",
    "globe newswire": "GlobeNewswire",
    "prnewswire": "PR Newswire",
    "prnewswire-firstcall": "PR Newswire",
    "accesswire": "Accesswire",
    "marketwired": "Marketwired",
    "cnw": "CNW",
    "rttnews": "RTTNews",
    "upi": "UPI",
    "pti": "PTI",
    "xinhua": "Xinhua",
}
_SITES = {
    "reuters.com": "Reuters",
    "bloomberg.com": "Bloomberg",
    "apnews.com": "Associated Press",
    "marketwatch.com": "MarketWatch",
    "businesswire.com": "Business Wire",
    "globenewswire.com": "GlobeNewswire",
    "prnewswire.com": "PR Newswire",
    "cnbc.com": "CNBC",
    "ft.com": "Financial Times",
    "wsj.com": "The Wall Street Journal",
    "seekingalpha.com": "Seeking Alpha",
    "finance.yahoo.com": "Yahoo Finance",
}
# "LONDON (Reuters) - ", "--(BUSINESS WIRE)--", "/PRNewswire/ --". The dash tells a credit from "Ampco (AP) rose".
_CREDIT = re.compile(rf"[(/] ?({'|'.join(_WIRES)}) ?[)/] ?[-–—―:]", re.I)


def publisher_of(text: str, named: str | None, url: str | None) -> str | None:
    if credit := _CREDIT.search(text[:700]):
        return _WIRES[credit[1].lower()]
    if named and "://" not in named:
        name = named.lower().removeprefix("the ")
        return _WIRES.get(name) or (_site(name) if re.fullmatch(r"[a-z0-9.-]+\.[a-z]+", named) else named)
    host = host_of(url or named or "")
    return _site(host) if host else None


def has_wire_credit(text: str) -> bool:
    return bool(_CREDIT.search(text))


def host_of(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None


def _site(host: str) -> str:
    return next((name for site, name in _SITES.items() if f".{host}".endswith(f".{site}")), host.removeprefix("www."))
