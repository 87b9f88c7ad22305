"""The publication date that a document prints at its top, for formats with no field for it."""

import re

from causal_etl.readers.dates.parsing import Dates, Moment
from causal_etl.readers.options import ReadOptions

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
DATE = rf"\b({_MONTH} \d\d?(?:st|nd|rd|th)? ?,? ?\d{{4}}|\d\d?(?:st|nd|rd|th)? {_MONTH},? \d{{4}}|\d{{4}}-\d\d-\d\d)\b"

_PLACE = r"(?:(?! (?!and |de |am )(?-i:[a-z]{2}))[^\n\d]){3,60}?"  # names, and not a sentence
_DATELINE = re.compile(
    rf"^(?:(?:for (?:immediate )?release|published|(?:press|news|media) release"
    rf"|date of (?:report|release|issue))\b[^\n]{{0,40}}?{DATE}"
    rf"|{_PLACE}(?:[,(—–]|--| - ) ?{DATE}\)? ?(?:[-—–:]|\. (?-i:[A-Z])|\([A-Za-z ]+\) ?[-—–]|/PR))",
    re.I | re.M,
)
_LABELLED = re.compile(rf"^date:? (?:\w+,? )?{DATE}(?!.*\ntime\b)", re.I | re.M)  # with a time below, an event's
_ALONE = re.compile(rf"^(?:\w+day,? )?({DATE}|\d\d?/\d\d?/\d{{4}})(?:(?<=-\d\d) \d\d:[\d:]+)?$", re.I | re.M)
_BYLINE = re.compile(
    rf"^(?:by (?-i:[A-Z])[^\n\d]{{2,60}}?(?:,| [-–—|·•/]| on)|(?:last )?updated:?|posted(?: on)?:?) (?:\w+day,? )?"
    rf"(?P<when>{DATE}(?:,?(?: at)? \d\d?:\d\d[ \w.]{{0,12}})?)$",
    re.I | re.M,
)
_SOURCE = re.compile(  # "The Ledger, 2 January 2024"
    rf"^(?-i:[A-Z][\w.&']*(?: (?:[A-Z][\w.&']*|of|and|&)){{0,4}})(?:,| [-–—|·•]) (?:\w+day,? )?{DATE}$", re.I | re.M
)
_DOW_JONES = re.compile(r"^\(END\) Dow Jones Newswires\s([^\n(]+ ET) \(", re.M)
_TIMESTAMP = re.compile(r"^\W*(\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:?\d\d))$", re.M)
_QUARTER_ENDS = {(3, 31), (6, 30), (9, 30), (12, 31)}


def day_of(text: str | None) -> Moment | None:
    return Dates(ReadOptions()).read_or_none(text)


def is_date_line(line: str) -> bool:
    return bool(_ALONE.fullmatch(line))


def printed_date(text: str) -> Moment | None:
    if dateline := _DATELINE.search(text[:4000]):
        return day_of(dateline[1] or dateline[2])
    top = "\n".join(text[:1000].split("\n")[:10])
    if labelled := _LABELLED.search(top):
        return day_of(labelled[1])
    if byline := _BYLINE.search(top):
        exact = day_of(byline["when"])
        return exact if exact and not exact.zone_assumed else day_of(byline[2])
    if stamp := _TIMESTAMP.search(top):
        return day_of(stamp[1])
    if closing := _DOW_JONES.search(text[-300:]):
        return day_of(closing[1])
    alone = _ALONE.search(top) or _SOURCE.search("\n".join(top.split("\n")[:3]))
    if not alone or re.search(r"(ended|ending|as of|as at)\s*$", text[: alone.start()], re.I):
        return None
    day = day_of(alone[1])
    # A quarter's last day on a cover is the period, and the report came out weeks later.
    return None if not day or (day.at.month, day.at.day) in _QUARTER_ENDS else day
