"""The numbers in an effect: "fell 8% to $4.2 billion" is a change of 8 percent and a level of 4.2 billion USD."""

import re
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

_SIGNS = {
    "$": "USD", "us$": "USD", "c$": "CAD", "a$": "AUD", "hk$": "HKD", "s$": "SGD", "nz$": "NZD", "r$": "BRL",
    "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR", "rs": "INR", "rs.": "INR", "rmb": "CNY",
    **{code.lower(): code for code in ("USD", "EUR", "GBP", "JPY", "CHF", "CNY", "CAD", "AUD", "HKD", "INR", "SEK")},
}  # fmt: skip
_UNITS = {
    "%": "percent", "percent": "percent", "per cent": "percent", "pct": "percent", "pc": "percent",
    "basis point": "basis_points", "bp": "basis_points", "percentage point": "percentage_points",
    "ppt": "percentage_points", "point": "points", "dollar": "USD", "cent": "USD", "euro": "EUR", "euro cent": "EUR",
    "pence": "GBP", "p": "GBP", "yen": "JPY", "yuan": "CNY", "rupee": "INR", "swiss franc": "CHF", "usd": "USD",
    "eur": "EUR",
}  # fmt: skip
_HUNDREDTHS = {"cent", "euro cent", "pence", "p"}
_POWERS = {
    "thousand": 3, "k": 3, "lakh": 5, "million": 6, "mln": 6, "mn": 6, "mm": 6, "m": 6, "crore": 7, "billion": 9,
    "bln": 9, "bn": 9, "b": 9, "trillion": 12, "trn": 12, "tn": 12,
}  # fmt: skip
_SPELLED = {
    "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10,
}  # fmt: skip


def _any_of(words: dict[str, str] | dict[str, int]) -> str:
    return "|".join(re.escape(word).replace(r"\ ", "[ -]") for word in sorted(words, key=len, reverse=True))


_AMOUNT = re.compile(
    rf"""(?<![\w.,/$])(?:(?P<sign>{_any_of(_SIGNS)})\ ?)?
    (?P<number>\d{{1,3}}(?:,\d{{2,3}})*,\d{{3}}(?:\.\d+)?|\d{{1,15}}(?:\.\d+)?|\.\d+|{_any_of(_SPELLED)})(?![.,/]?\d)
    (?:[ -]?(?P<power>{_any_of(_POWERS)})\b)?
    (?:[ -]?(?P<unit>{_any_of(_UNITS)})s?)?(?!\w)""",
    re.VERBOSE,
)
_HEDGES = re.compile(
    r"\b(?:about|approximately|around|roughly|nearly|almost|some|just|only|over|another|a further|an additional|"
    r"(?:more|less) than|as (?:much|low|high) as|at least|up to(?<=by up to)|an?|record)\s+|[(~+]"
)
_MOVED = (
    r"(?:(?:in|de)creas|declin|ris|reduc|improv|surg|plung|tumbl|advanc|eas|slid|div|rais|los)(?:e[sd]?|ing|en)|"
    r"(?:gain|jump|climb|soar|slump|fall|grow|expand|contract|narrow|widen|boost|lift|lower|add|rebound|retreat|"
    r"weaken|strengthen|plummet|drop|slip|dip|cut|shed|sink|shrink|leap|spike|tank|crash|skid)(?:s|d|\w?ed|\w?ing|en)?|"
    r"rose|fell|grew|slid|sank|shrank|lost|leapt|rall(?:y|ied|ies)|up|down|off|higher|lower"
)
_MOVE = (
    r"(?:increase|decrease|decline|rise|fall|drop|growth|reduction|improvement|jump|surge|slump|plunge|slide|cut|hike|"
    r"expansion|contraction|rally|impact|headwind|tailwind|change)s?"
)
_BASELINE = re.compile(
    r"\b(?:from|versus|vs\.?|against|than|between|compared (?:to|with)|(?:estimate|consensus)s? of) $"
)
_CHANGE_BEFORE = re.compile(rf"\b(?:by|{_MOVED}|{_MOVE} (?:in [\w ]{{1,40}} )?(?:of|was)) -?$")
_CHANGE_AFTER = re.compile(rf" (?:[\w-]+-[\w-]+ |annual |sequential )?(?:{_MOVE}|higher|lower|more|less|gain)\b")
_LEVEL_BEFORE = re.compile(r"\b(?:to|at|of|was|were|is|are|be|reach\w*|hits?|total\w+|above|below|past|near) -?$")
_STERLING = re.compile(r" pounds (?:sterling|\(?\$)")  # "pounds" alone may be a weight
_RESTATED = re.compile(r",? ?(?:or )?")
_RANGE = re.compile(r"[-–]| ?[-–] | to | and ")
_NOT_A_QUANTITY = re.compile(r"(?:19|20)\d\d|[a-z]+")
_AFTER_BARE_NUMBER = re.compile(
    r"$|[,;]|[-–]\d| (?:to|from|in|on|or|and|per|units|vehicles|jobs|tonnes|tons|barrels|stores|employees)\b"
)
_HAS_MOVED = re.compile(rf"\b(?:{_MOVED})\b")
_WILL_MOVE = re.compile(r"\b(?:of|(?:grow|rise|fall|increase|decrease|decline|drop|be up|be down)(?: by)?) $")


class Amount(NamedTuple):
    """`value` as written, without a sign; `value * scale` is the amount in `unit`."""

    value: Decimal
    unit: str | None
    scale: Decimal


class Figures(NamedTuple):
    change: Amount | None = None
    change_percent: Decimal | None = None  # also where it comes second: "rose $5 million, or 8%"
    level: Amount | None = None


def read_figures(effect: str) -> Figures:
    """The first change and the first level. Ranges and the figures compared against give nothing."""
    text = _HEDGES.sub("", effect.lower())
    matches = [match for match in _AMOUNT.finditer(text) if _is_quantity(match)]
    changes: list[Amount] = []
    levels: list[Amount] = []
    last_change_end = None
    for match in _outside_ranges(matches):
        amount, before = _amount(match), text[: match.start()]
        restates = last_change_end is not None and _RESTATED.fullmatch(text, last_change_end, match.start())
        if _BASELINE.search(before):
            continue
        if restates or _CHANGE_BEFORE.search(before) or _CHANGE_AFTER.match(text, match.end()):
            changes.append(amount)
            last_change_end = match.end()
        elif _LEVEL_BEFORE.search(before):
            levels.append(amount)
        elif amount.unit == "percent" and _HAS_MOVED.search(before) and not text.startswith(" of ", match.end()):
            changes.append(amount)
    percent = next((change.value for change in changes if change.unit == "percent"), None)
    return Figures(changes[0] if changes else None, percent, levels[0] if levels else None)


def _is_quantity(match: re.Match[str]) -> bool:
    """With no unit, "Boeing cut 737 output" and "to 28 September" hold no quantity, but "to 1,747.15" does."""
    if match["sign"] or match["unit"]:
        return True
    if match["power"]:
        return len(match["power"]) > 1  # 3M is a company
    if _NOT_A_QUANTITY.fullmatch(match["number"]):
        return False
    return bool(_AFTER_BARE_NUMBER.match(match.string, match.end()))


def _outside_ranges(matches: list[re.Match[str]]) -> list[re.Match[str]]:
    ends = [end for pair in pairwise(matches) if _is_range(*pair) for end in pair]
    return [match for match in matches if match not in ends]


def _is_range(low: re.Match[str], high: re.Match[str]) -> bool:
    """A range is "will grow 3% to 5%"; "grew 3% to 45%" and "from 3% to 5%" are not."""
    link, before = low.string[low.end() : high.start()], low.string[: low.start()]
    if not _RANGE.fullmatch(link):
        return False
    if link == " and ":
        return before.endswith("between ")
    if link != " to ":
        return True
    first, second = _amount(low), _amount(high)
    alike = first.unit in (None, second.unit) and first.value < second.value <= 3 * first.value
    is_estimate = first.unit is None or _WILL_MOVE.search(before) or _CHANGE_AFTER.match(high.string, high.end())
    return alike and bool(is_estimate) and not before.endswith("from ")


def _amount(match: re.Match[str]) -> Amount:
    number, unit = match["number"], (match["unit"] or "").replace("-", " ")
    power = _POWERS.get(match["power"], -2 if unit in _HUNDREDTHS else 0)
    value = Decimal(_SPELLED.get(number) or number.replace(",", ""))
    sterling = "GBP" if match["power"] and _STERLING.match(match.string, match.end()) else None
    return Amount(value, _SIGNS.get(match["sign"]) or _UNITS.get(unit) or sterling, Decimal(10) ** power)
