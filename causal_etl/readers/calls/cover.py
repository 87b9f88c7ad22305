"""What the top of a transcript says: the company, its ticker and the time of the call."""

import re
from dataclasses import replace
from datetime import timedelta

from causal_etl.documents import Document, Filing
from causal_etl.readers.articles import dated, tickers_in
from causal_etl.readers.dates import Dates, Moment
from causal_etl.readers.dates.datelines import DATE
from causal_etl.readers.options import ReadOptions

CALL = re.compile(r"\b(?:earnings|results|conference|analyst|investor)s? (?:conference )?call\b|\btranscript\b", re.I)

_PERIOD = (
    r"(?:[QH][1-4]|[1-4]Q|FQ[1-4]|FY|(?:first|second|third|fourth)[- ]quarter|(?:full|half)[- ]year|fiscal|20\d\d)"
)
_PERIODS = rf"(?:{_PERIOD}(?: ?'?\d\d(?:\d\d)?)?\b[ ,-]*(?:and |& )?){{1,4}}"
_TITLES = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"{_PERIODS}(?P<company>.+?) (?:earnings|results|conference)\b",  # "Q1 2024 Acme Inc Earnings Call"
        rf"(?P<company>.+?)(?:'s?|’s?)?(?: \(.*?\).*?| \w+:\w.*?|[,:]| [-–—|])? {_PERIODS}",  # "Acme (ACM) Q1 2024"
        r"(?P<company>.+?)(?:'s?|’s?)?(?: \(.*?\))? (?:earnings|results) (?:conference )?call",
    )
]
_TITLE_LABEL = re.compile(r"^(?:(?:edited |corrected |final |full )?transcript(?: of|:| -)|title:|event:) ", re.I)
_TICKER = r"[A-Z]{1,5}(?:\.[A-Z]{1,2})?"
_SYMBOL = re.compile(
    rf"\(((?:[A-Za-z]+: ?)?{_TICKER})(?: [-+]?[\d.]+%)?\)|\b(?:NYSE|Nasdaq\w*):({_TICKER})\b"
    r"|(?:^|Transcript of )([A-Z]{1,5})(?:\.[NOQ]+)?(?: - | earnings)"
)
_LABELLED_COMPANY = re.compile(r"^company(?: name)?: (.{2,100})$", re.I | re.M)
_LABELLED_SYMBOL = re.compile(
    rf"^(?i:(?:company )?(?:ticker|symbol)): ((?:[A-Z]+: ?)?{_TICKER})(?: US(?: Equity)?)?$", re.M
)
# The company above the rest of the title, and the day above the time.
_SPLIT_LINES = [
    re.compile(
        rf"^((?![^\n]*(?:\d{{4}}|:\s\w+\s|transcript))[^\n]{{2,80}})\n(?={_PERIODS}(?:earnings|results))", re.I | re.M
    ),
    re.compile(r"(results|earnings)\n(?=(?:conference )?call\b)", re.I),
    re.compile(r"(\d\d)\n(?:time: )?(?=\d\d?:\d\d)", re.I),
]
_WHEN = re.compile(
    rf"(?:(?:event |call )?date(?:/time| and time)?: ?|\w+day,? )*"
    rf"(?P<day>{DATE}|\d\d?-[A-Za-z]{{3}}-(?:\d\d){{1,2}}|\d\d?/\d\d?/\d{{4}})"
    r"(?:(?:,| /| [-–—|@]|,? at)? "
    r"(?P<time>\d\d?(?:[:.]\d\d(?::\d\d)?)? ?(?:[ap]\.?m\.?)?(?: \(?[A-Za-z ]{2,25}\)?)?))?$",
    re.I,
)
_BEFORE_DATE = re.compile(r"\b(call|transcript|held|published)\b", re.I)
_LONGEST_CALL = timedelta(hours=2)
_TOP = 12  # lines


def described(call: Document, top: str, options: ReadOptions, company: str | None = None) -> Document:
    """With what its top lines say. A date that the file gives elsewhere stands, unless they add the time to it."""
    for split in _SPLIT_LINES:
        top = split.sub(r"\1 ", top[:3000])
    lines = top.split("\n")[:_TOP]
    names = filter(None, (*_LABELLED_COMPANY.findall(top), *map(company_in, lines)))
    company = company or min(names, key=lambda name: name.isupper() and " " not in name, default=None)  # not "NRV"
    titles = (line for line in lines if CALL.search(line))
    symbols = [
        *_LABELLED_SYMBOL.findall(top),
        *(each[1] or each[2] or each[3] for each in map(_SYMBOL.search, titles) if each),
    ]
    held = next(filter(None, (held_at(line, options) for line in lines)), None)
    if held and call.published_at and not (call.published_precision == "day" and call.published_at <= held.at):
        held = None
    call = dated(call, held)
    ended = call.published_at + _LONGEST_CALL if call.published_at and call.published_precision == "time" else None
    return replace(
        call,
        updated_at=call.updated_at or ended,  # so that no back-test has the answers before they were given
        filing=Filing(company=company) if company else None,
        tickers=call.tickers or tickers_in(symbols)[:1],
    )


def company_in(line: str) -> str | None:
    """The company in a call's title."""
    if len(line) > 200 or not re.search(r"\b(earnings|results|conference)\b.*\b(call|transcript)\b", line, re.I):
        return None
    line = _TITLE_LABEL.sub("", re.sub(r"^[A-Z.]{1,8} - ", "", line))
    match = next(filter(None, (title.match(line) for title in _TITLES)), None)
    name = match["company"].strip(" ,-–—") if match else ""
    is_name = name[:2] != name[:2].lower() and not re.search(r" (?!(and|of|de|plc)\b)[a-z]", name)
    return name if is_name and not re.match(rf"{_PERIOD}|(earnings|results|conference)\b", name, re.I) else None


def held_at(line: str, options: ReadOptions) -> Moment | None:
    """The date that ends a line: alone, or after the call's title."""
    when = _WHEN.search(line) if len(line) < 200 else None
    before = line[: when.start()] if when else ""
    if not when or (before and not _BEFORE_DATE.search(before)) or re.search(r"(?i)\bend(ed|ing)\W*$", before):
        return None
    dates = Dates(options)
    return dates.read_or_none(f"{when['day']} {when['time'] or ''}") or dates.read_or_none(when["day"])
