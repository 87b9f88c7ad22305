"""Amounts as the world writes them: `$4.2 billion`, `SEK 1 234 million`, `EUR 1.234,5`, `5-1/4 percent`, `MSEK 412`."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from causal_etl.enrich.wording.lists import any_of, word_lists

_LISTS = word_lists("amounts")


def _by_spelling(name: str) -> dict[str, str]:
    return {spelling: meaning for meaning, spellings in _LISTS[name].items() for spelling in spellings}


_SIGNS, _UNITS, _SCALES, _SPELLED = map(_by_spelling, ("signs", "units", "scales", "numbers"))
SPELLED_NUMBERS = {word: int(value) for word, value in _SPELLED.items() if value.isdigit()}

_CODE = rf"[ktmb]?(?:{any_of(_LISTS['codes'].split())})(?:m|bn)?"
_FRACTION = r"[1-9]\d?[/⁄](?:2|4|8|16|10)(?![\d/])|[¼½¾⅛⅜⅝⅞]"
_AMOUNT = re.compile(
    rf"""(?<![\w.,/$])(?:(?:(?P<code>{_CODE})|(?P<sign>{any_of(_SIGNS)}))\ ?)?(?P<signed>(?<![\w%])[-−+])?
    (?:(?P<fraction>(?:[0-9]{{1,3}}[ -]|[0-9]{{1,3}}(?=[¼-¾⅛-⅞]))?(?:{_FRACTION}))(?:\ of\ (?:a|1|one))?
      |(?P<number>[1-9][0-9]{{0,2}}(?:[ '’  ][0-9]{{3}}){{1,4}}(?:[.,][0-9]{{1,6}})?
        |[0-9]{{1,15}}(?:[.,][0-9]{{1,6}}){{0,5}}|\.[0-9]{{1,6}})(?![.,/:]?\d)
      |(?P<spelled>{any_of(_SPELLED)})\b)
    (?:[ -]?(?P<scale>{any_of(_SCALES)})\b)?
    (?:[ -]?(?:(?P<unit>{any_of(_UNITS)})s?|(?P<last_code>{_CODE})))?(?!\w)""",
    re.VERBOSE,
)
_DECIMAL_COMMA = re.compile(r"\d,\d{1,2}(?![\d,])")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d+)?|\d*\.?\d+")
_SWAPPED_MARKS = str.maketrans(",.", ".,")
_CODE_PARTS = re.compile(r"([ktmb]??)([a-z]{3})(m|bn)?")


class Amount(NamedTuple):
    """`value` as written, without a sign; `value * scale` is the amount in `unit`."""

    value: Decimal
    unit: str | None
    scale: Decimal


class WrittenAmount(NamedTuple):
    amount: Amount
    start: int
    end: int
    signed: bool  # written with a plus or a minus


def find_amounts(text: str) -> Iterator[WrittenAmount]:
    """Every number in a lower-case text, with its unit. A bare one may yet be a year or part of a name."""
    decimal_commas = bool(_DECIMAL_COMMA.search(text))
    for match in _AMOUNT.finditer(text):
        unit, power = _unit_and_power(match)
        if match["spelled"]:
            value = Decimal(_SPELLED[match["spelled"].replace("-", " ")]) if unit or match["scale"] else None
        elif match["fraction"]:
            value = _fraction(match["fraction"]) if unit else None
        else:
            value = _number(match["number"], decimal_commas)
        if value is not None and (unit or match["scale"] not in ("m", "b")):  # 3M is a company
            yield WrittenAmount(Amount(value, unit, Decimal(10) ** power), *match.span(), bool(match["signed"]))


def _number(written: str, decimal_commas: bool) -> Decimal | None:
    """`1.234` has a decimal point, unless its neighbours have decimal commas."""
    digits = re.sub(r"[^\d.,]", "", written)
    swapped = digits.translate(_SWAPPED_MARKS)
    readings = (swapped, digits) if decimal_commas and "," not in digits else (digits, swapped)
    return next((Decimal(reading.replace(",", "")) for reading in readings if _GROUPED.fullmatch(reading)), None)


def _fraction(written: str) -> Decimal:
    spaced = unicodedata.normalize("NFKC", re.sub("(?=[¼-¾⅛-⅞])", " ", written))
    *whole, numerator, denominator = map(Decimal, re.findall(r"\d+", spaced))
    return sum(whole, numerator / denominator)


def _unit_and_power(match: re.Match[str]) -> tuple[str | None, int]:
    word = (match["unit"] or "").replace("-", " ")
    power = int(_SCALES[match["scale"].replace("-", " ")]) if match["scale"] else 0
    if parts := _CODE_PARTS.fullmatch(match["code"] or match["last_code"] or ""):
        prefix, code, suffix = parts.groups()
        return code.upper(), power or _LISTS["code_prefixes"].get(prefix) or int(_SCALES.get(suffix, 0))
    if match["sign"]:
        return _SIGNS[match["sign"]], power
    return _UNITS.get(word), power or (-2 if word in _LISTS["hundredths"] else 0)
