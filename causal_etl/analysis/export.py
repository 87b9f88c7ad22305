"""Rows as CSV in which text stays text."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from itertools import chain
from typing import Any

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_NUMBER = r"[$(]?[\d.,:/\- ]*\d(e[+-]?\d+)?[%)]?"
_NUMBER_OR_DATE = re.compile(rf"{_NUMBER}|{_MONTH}[ -]?\d+|\d+[ -]?{_MONTH}|true|false", re.I)
_SHOWN_UNCHANGED = re.compile(r"0|[1-9]\d{0,10}|\d{4}-\d\d-\d\d")


def csv_lines(rows: Iterable[Sequence[Any]], columns: Sequence[str], *, for_spreadsheet: bool = False) -> Iterator[str]:
    """A header and then each row. Text that a spreadsheet would run as a formula gets a leading apostrophe.

    With `for_spreadsheet`, so does text that it would turn into a number or a date, such as 00123 or 1E5.
    """
    for row in chain([columns], rows):
        line = io.StringIO()
        csv.writer(line).writerow(_cell(value, for_spreadsheet) for value in row)
        yield line.getvalue()


def as_text(value: Any, *, digits: int | None = None) -> str:
    match value:
        case None:
            return ""
        case float() if digits:
            return str(round(value, digits))
        case list() | tuple():
            return ", ".join(map(as_text, value))
        case dict():
            return as_json(value)
        case _:
            return str(value)


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=_json_value)


def _cell(value: Any, for_spreadsheet: bool) -> str:
    text = as_text(value)
    if isinstance(value, int | float | Decimal | date):
        return text
    altered = for_spreadsheet and _NUMBER_OR_DATE.fullmatch(text) and not _SHOWN_UNCHANGED.fullmatch(text)
    return f"'{text}" if altered or _FORMULA.match(text) else text


def _json_value(value: Any) -> Any:
    if isinstance(value, date):
        return value.isoformat()
    return float(value) if isinstance(value, Decimal) else str(value)
