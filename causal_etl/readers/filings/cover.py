"""What a filing's cover page says: the company, the form and the period."""

import re
from collections.abc import Mapping

from causal_etl.documents import Filing
from causal_etl.readers.dates import Moment
from causal_etl.readers.dates.datelines import DATE, day_of
from causal_etl.readers.text import one_line

COVER = re.compile(r"securities\s+and\s+exchange\s+commission,?\s+washington,?\s+d\.?\s?c\b", re.I)

_FORM = re.compile(r"\bFORM\s+(\d{1,2}-[A-Z]{1,3}\d*(?:/A)?|[SF]-\d+(?:/A)?)(?!\w)", re.I)
_EXHIBIT = re.compile(r"\s*(?:EX-\S+\s+\d+\s+\S+\s+.{0,60}?)?exhibit\s+\d\d\b", re.I | re.S)
_ITEM = re.compile(
    r"^[^\S\n]*+item\s+\d+[ab]?\W+(management\W|risk factors|financial statements|results of op)", re.I | re.M
)
_REGISTRANT = re.compile(r"^(.{2,100}?)\s*\(exact name of", re.I | re.M)
_LEGAL_NAME = r"[A-Z][\w&.,'’ -]{1,60}? (?i:Inc|Corp|Corporation|Company|Co|Ltd|Limited|LLC|L\.P|plc|N\.V)\.?"
_NAME_ALONE = re.compile(rf"^(?:[\d-]+ )?({_LEGAL_NAME})$", re.M)
_LISTED = re.compile(rf"({_LEGAL_NAME}) \((?i:NYSE|Nasdaq)[\w ]*:")
_PERIOD = re.compile(rf"(?:year|period|quarter) ended:?\s+{DATE}", re.I)
_SIGNED = re.compile(r"duly caused this \w+(?: report)?|^signatures?$", re.I | re.M)
_SIGNING_DATE = re.compile(rf"(?:^|\bdated?:?\s+){DATE}", re.I | re.M)
_EVENT = re.compile(rf"date of report[^\d]{{0,80}}?{DATE}|{DATE}\s+\(?date of report", re.I)


def looks_like_filing(text: str) -> bool:
    opening = re.sub(r"\s+", " ", text[:50_000])[:3000]
    return bool((COVER.search(opening) and _FORM.search(opening)) or _EXHIBIT.match(opening) or _ITEM.search(text))


def read_cover(text: str, facts: Mapping[str, str]) -> Filing:
    """`facts` are the cover's inline XBRL tags, which are surer than its wording."""
    start = COVER.search(text)
    cover = text[start.start() if start else 0 :][:4000]
    form = facts.get("DocumentType") or _first(_FORM, cover[:600])
    company = (
        facts.get("EntityRegistrantName")
        or _first(_REGISTRANT, cover)
        or _first(_NAME_ALONE, cover[:1500])
        or re.split(r"[-–—] ", _first(_LISTED, cover) or "")[-1]
    )
    period = day_of(facts.get("DocumentPeriodEndDate")) or day_of(_first(_EVENT, cover) or _first(_PERIOD, cover))
    cik = facts.get("EntityCentralIndexKey", "").strip()
    return Filing(
        form=one_line(form).upper() if form else None,
        company=one_line(company) or None,
        cik=int(cik) if re.fullmatch(r"[0-9]{1,10}", cik) else None,
        period=period.at.date().isoformat() if period else None,
    )


def signed_on(text: str) -> Moment | None:
    """The latest date in the signature block."""
    blocks = (text[match.end() :][:800] for match in _SIGNED.finditer(text))
    days = (day_of(date[1]) for block in blocks for date in _SIGNING_DATE.finditer(block))
    return max(filter(None, days), default=None)


def _first(pattern: re.Pattern[str], text: str) -> str | None:
    match = pattern.search(text)
    return next(filter(None, match.groups())) if match else None
