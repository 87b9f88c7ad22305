"""An earnings release's company, ticker and date, when no filing's header comes with it."""

import re
from dataclasses import replace

from causal_etl.documents import Document, Filing, Section
from causal_etl.readers.dates import Moment
from causal_etl.readers.dates.datelines import DATE, day_of
from causal_etl.readers.filings.sections import EARNINGS

_HEADLINE = re.compile(
    r"^(?P<company>[A-Z0-9a-z][^\n:;|]{0,70}?),? (?i:reports|announces|posts|delivers|releases|publishes|presents)\b"
    r"(?![^\n]*(?i:\b(?:dates?|schedules?|timing|call|webcast|trial|study|vote|tender|meeting|offer|drill\w*)\b))"
    r"[^\n]{0,100}?(?i:\b(?:results|earnings|net (?:income|loss)|quarter|[qh][1-4]|(?:full|half)[- ]year)\b)"
    r"[^\n]{0,150}$",
    re.M,
)
_LEGAL_FORM = (
    r"(?:Inc|Corp|Co|Ltd|L\.P|N\.V|S\.A)\b\.?|(?:Incorporated|Corporation|Company|Limited|LLC|plc|PLC|AG|SE|ASA|AB)\b"
)
_LEAD = re.compile(
    rf"(?:^|[-–—:)] ?)(?P<company>(?:[A-Z][\w&'’.]*,? (?:and |of |& )?){{1,6}}?(?:{_LEGAL_FORM}))"
    r"(?: ?\([^()\n]{0,80}\)){0,2}(?:, [^\n]{0,150}?,)?"
    r" (?:today (?:announce[sd]|reports|reported)|(?:announced|reported) today)"
    r"(?![^\n.]{0,80}\b(?:will|date|trial|study|vote|tender|meeting|offer|drill\w*|dividend)\b)"
    r"[^\n]{0,80}?\b(?:results|earnings|net (?:income|loss|sales)|revenues?)\b",
    re.M,
)
_ABOVE_TITLE = re.compile(
    rf"^((?:[A-Z][\w&'’.]*,? (?:and |of |& )?){{1,6}}(?:{_LEGAL_FORM}))(?:\s\([^()\n]*\))*\n(?:\d.{{5,20}}\n)?"
    r"(?i:(?:(?:un)?audited|interim|preliminary|final|annual|(?:half|full)[- ]year|\w+[- ]quarter|[qh][1-4]|\d{4}) )"
    r"{1,3}(?i:(?:financial )?results)\b",
    re.M,
)
_OWN_WORDS = re.compile(
    r"\b(today (announced|reported|released)|(announced|reported|released) today|forward-looking statements"
    r"|for immediate release|business wire|prnewswire|globe newswire)\b"
    r"|^((press|news|media) release|about (?-i:[A-Z]))",
    re.I | re.M,
)
_LISTING = r"\b(?i:NYSE|Nasdaq)[A-Za-z ]{0,25}:\s?([A-Z]{1,5}(?:\.[A-Z])?)\b"
_CALL = re.compile(rf"(?:conference|earnings) call\b(?:(?!replay|\. (?-i:The|A|To) )[^\n]){{0,200}}?{DATE}", re.I)


def as_release(document: Document, *, is_own: bool = False) -> Document:
    """With what a release says of itself, if the document is one.

    A news story has the same kind of headline, so the text must sound like the company's own, unless `is_own`.
    """
    company = company_of(document.title or "", document.text) or company_of(document.text[:600], document.text)
    company = company or _company_in_lead(document.text[:1500]) or _company_above_title(document.text[:600])
    if not company or not (is_own or _OWN_WORDS.search(document.text)):
        return document
    day = None if document.published_at else day_of_call(document.text)
    sections = document.sections or (Section(start=0, name=None, heading=None),)
    return replace(
        document,
        filing=Filing(company=company),
        tickers=document.tickers or ticker_of(company, document.text),
        published_at=day.at if day else document.published_at,
        published_precision=day.precision if day else document.published_precision,
        sections=tuple(replace(section, name=EARNINGS) for section in sections),
    )


def company_of(top: str, text: str) -> str | None:
    """The company that a headline in `top` reports results for, by its legal name if the text gives that."""
    headline = _HEADLINE.search(top)
    if not headline or headline[0].endswith(".") or re.search(r" (?!and\b|of\b|de\b|plc\b)[a-z]", headline["company"]):
        return None
    name = re.sub(rf",? ({_LEGAL_FORM})$", "", re.sub(r" ?\(.*\)|[®™]", "", headline["company"]), flags=re.I)
    legal = re.findall(rf"\b(?i:{re.escape(name)})(?: [A-Z][\w&-]+){{0,2}}?,? (?:{_LEGAL_FORM})", text)
    return legal[0] if legal else name


def _company_in_lead(top: str) -> str | None:
    """For a headline such as "Profit rises 12%": the company that today reported its results."""
    lead = _LEAD.search(top) if " today" in top else None
    return lead["company"] if lead else None


def _company_above_title(top: str) -> str | None:
    """As London's releases have it: "Harlowe plc", and below it "Half-year results"."""
    match = _ABOVE_TITLE.search(top)
    return match[1] if match else None


def ticker_of(company: str, text: str) -> tuple[str, ...]:
    """The US symbol that follows the company's name, or that stands alone in the note about it."""
    beside = re.search(
        rf"(?i:{re.escape(company.rstrip('.'))})[^(]{{0,20}}(?:\([^()\n]{{0,60}}\) ?)?\([^()\n]{{0,30}}?{_LISTING}",
        text,
    )
    match = beside or re.search(rf"(?:^|\. ){_LISTING}", text, re.M)
    return (match[1],) if match else ()


def day_of_call(text: str) -> Moment | None:
    """The day of the call that discusses the results, which is never before they are out."""
    days = filter(
        None, (day_of(call[1]) for call in _CALL.finditer(text) if not re.search(r"(?i)\bended\b", call[0][-40:]))
    )
    return next(days, None)
