"""What a field's value is, whatever type the file gave it."""

import re
from datetime import date, time

from causal_etl.readers.dates.datelines import DATE

_BLANKS = {"", "-", "--", "—", "n/a", "#n/a", "na", "nan", "nat", "none", "null", "nil", "\\n", "unknown", "[removed]"}
_PLACEHOLDERS = ("ONLY AVAILABLE IN ", "0000-00-00")  # NewsData.io's, for a field outside the plan, and MySQL's
_CLOCK_ONLY = re.compile(r"\d\d?:\d\d(:\d\d(\.\d+)?)? ?[A-Za-z. ]*([+-][\d:]+)?|\d\d? ?[AaPp]\.?[Mm]\b[A-Z. ]*")
_DATE = re.compile(
    rf"(\w+,? )?({DATE}|\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?([/.-])\w{{1,3}}\4(\d\d){{1,2}}|(19|20)\d\d[01]\d[0-3]\d)"
    r"(\W{1,3}(at )?\d\d?[:.]\d\d.{0,30}|T?\d.{3,30})?",
    re.I,
)


def is_blank(value: object) -> bool:
    if isinstance(value, str) and len(value) > 100 and not value.isspace():
        return False
    text = str(value).strip()
    return (len(text) < 10 and text.lower() in _BLANKS) or value == [] or text.startswith(_PLACEHOLDERS)


def is_clock(value: object) -> bool:
    return isinstance(value, time) or (isinstance(value, str) and bool(_CLOCK_ONLY.fullmatch(value.strip())))


def looks_like_date(value: object) -> bool:
    return isinstance(value, date) or (len(text := str(value).strip()) < 60 and bool(_DATE.fullmatch(text)))


def as_text(value: object) -> str:
    if isinstance(value, list):
        return "\n\n".join(as_text(part) for part in value)
    if isinstance(value, dict):
        return as_text(value.get("text") or value.get("content") or value.get("name"))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
