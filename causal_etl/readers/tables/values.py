"""What a field's value is, whatever type the file gave it."""

import re
from datetime import date, datetime, time, timedelta
from typing import Any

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


def as_clock(value: object) -> object:
    """A time of day that is written as a number: 1605, or a spreadsheet's fraction of a day. Others are unchanged."""
    if digits := re.fullmatch(r"([01]?\d|2[0-3])([0-5]\d)([0-5]\d)?", str(value)):
        return time(int(digits[1]), int(digits[2]), int(digits[3] or 0))
    if re.fullmatch(r"0\.\d+", str(value)):
        return (datetime.min + timedelta(seconds=round(float(str(value)) * 86400))).time()  # noqa: DTZ901
    return value


def looks_like_date(value: object) -> bool:
    return isinstance(value, date) or (len(text := str(value).strip()) < 60 and bool(_DATE.fullmatch(text)))


def as_text(value: object) -> str:
    if isinstance(value, list):
        return "\n\n".join(as_text(part) for part in value)
    if isinstance(value, dict):
        return _block_text(value)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def _block_text(block: dict[str, Any]) -> str:
    """Content systems nest blocks, and split a paragraph wherever its style changes."""
    inside = next((block[key] for key in ("text", "content", "children", "value", "name") if block.get(key)), None)
    is_paragraph = "paragraph" in str(block.get("type") or block.get("nodeType")) or block.get("_type") == "block"
    return "".join(map(as_text, inside)) if is_paragraph and isinstance(inside, list) else as_text(inside)
