"""The numbers in an effect: "fell 8% to $4.2 billion" is a change of 8 percent and a level of 4.2 billion USD."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from causal_etl.enrich.amounts import Amount, WrittenAmount, find_amounts
from causal_etl.enrich.wording.lists import any_of, word_lists, word_set
from causal_etl.enrich.wording.tagging import MOVES, is_function_word

_LISTS = word_lists("figures")
_MOVE_NOUNS = frozenset(noun + ending for noun in _LISTS["move_nouns"].split() for ending in ("", "s"))
_RELATIVE_NOUNS = _MOVE_NOUNS | {
    noun + end for noun in _LISTS["relative_move_nouns"].split() for end in ("", "s", "es")
}
_DIRECTIONS, _COMPARATIVES, _PHRASAL_VERBS = (
    word_set(_LISTS[name]) for name in ("directions", "comparatives", "phrasal_verbs")
)
_LEVELS, _BASELINES, _EXPECTATIONS = (word_set(_LISTS[name]) for name in ("levels", "baselines", "expectations"))
_SUMS, _HEDGES, _RATIOS, _WEIGHED, _PACES = (
    word_set(_LISTS[name]) for name in ("sums", "hedges", "ratios", "weighed", "paces")
)
_RECORDS = word_set(_LISTS["records"])
_RELATIVE_UNITS = ("percent", "basis_points", "percentage_points", "points")
_PRICES = ("share_price", "market_price")

_HAS_NUMBER = re.compile(r"\d|cent|point|illion|[¼½¾]")
_WORD = re.compile(r"[\w'’]+(?:[-.]\w+)*|[,(%]")
_LONG_HEDGE = re.compile(rf"\b(?:{'|'.join(_LISTS['long_hedges'])})\s")
_RANGE = re.compile(r" ?[-–] ?| to | and | or ")
_RESTATED = re.compile(r"(?: (?:a|per) \w+)?,? ?\(?(?:or )?(?:(?:about|nearly|almost|approximately|roughly|by) )*")
_YEAR = re.compile(r"(?:19|20)\d\d")
_COUNTED = re.compile(
    r"$|[,;.]|[-–]\d| (?:to|from|in|on|or|and|per|last|this|(?:[\w.-]+ ){0,2}"
    rf"(?:{any_of(_LISTS['counted'].split())}))\b"
)
_OF_OWN_VALUE = re.compile(r" of (?:its|their|his|her|the company's) (?:[\w-]+ ){0,2}(?:value|work ?force|staff|jobs)")
_POUNDS = re.compile(r" pounds?\b")
_PART = re.compile(
    rf"(?<=\bby )(?:\w+ ){{0,4}}?(?:(?:a|one)[ -]|(?=half))({'|'.join(_LISTS['parts'])})"
    r"(?=$|[,.]| (?:to|in|from|this|last|since|over)\b)"
)


class Figures(NamedTuple):
    change: Amount | None = None
    change_percent: Decimal | None = None  # also where it comes second: "rose $5 million, or 8%"
    level: Amount | None = None


def read_figures(clause: str, metric: str | None = None) -> Figures:
    """The first change and the first level in what `own_clause` gives. Ranges and baselines give nothing."""
    clause = _PART.sub(lambda part: f"{_LISTS['parts'][part[1]]}%", clause)
    if not _HAS_NUMBER.search(clause):
        return Figures()
    written = [one for one in find_amounts(clause) if _is_quantity(one, clause)]
    in_ranges = {end for pair in pairwise(written) if _is_range(*pair, clause) for end in pair}
    changes: list[Amount] = []
    level, change_end = None, None
    for one in written:
        place = _Place(clause, one, metric)
        if change_end is not None and _RESTATED.fullmatch(clause, change_end, one.start):
            changes.append(place.amount)
        elif place.is_baseline():
            continue
        elif place.is_change():
            if change_end is not None:
                break  # a second change is another thing's, and so is any level after it
            change_end = one.end
            changes.extend([] if one in in_ranges else [place.amount])
        elif level is None and one not in in_ranges and place.is_level():
            level = place.amount
    percent = next((change.value for change in changes if change.unit == "percent"), None)
    return Figures(changes[0] if changes else None, percent, level)


class _Place:
    """An amount among the words of its clause."""

    def __init__(self, clause: str, written: WrittenAmount, metric: str | None) -> None:
        self._clause, self._written, self._metric = clause, written, metric
        self._before = list(_without_hedges(clause[: written.start]))
        self._after = [*_WORD.findall(clause, written.end, written.end + 80), "", "", ""]
        self._second_last, self._last = ["", "", *self._before][-2:]
        self._is_relative = written.amount.unit in _RELATIVE_UNITS
        self._is_large = written.amount.scale > 1 or "," in clause[written.start : written.end]
        self._nouns = _RELATIVE_NOUNS if self._is_relative else _MOVE_NOUNS

    @property
    def amount(self) -> Amount:
        amount = self._written.amount
        is_pounds = not amount.unit and _POUNDS.match(self._clause, self._written.end)
        is_sterling = is_pounds and self._metric != "volume" and _WEIGHED.isdisjoint(self._before + self._after)
        return amount._replace(unit="GBP") if is_sterling else amount

    def is_baseline(self) -> bool:
        """What the effect is compared with: "from 4%", "against a rise of 2%", "estimates of $3"."""
        if self._last == "of" and (self._second_last in _EXPECTATIONS or self._second_last == "ahead"):
            return True
        earlier = self._before[:-2] if self._last == "of" else self._before
        return not _BASELINES.isdisjoint(earlier[-1:]) or earlier[-2:-1] == ["compared"]

    def is_change(self) -> bool:
        if self._after[0] == "of" and self._written.amount.unit == "percent":
            return self._last in MOVES and bool(_OF_OWN_VALUE.match(self._clause, self._written.end))
        if self._after[0] in ("above", "below", "short", "stake"):
            return False
        if self._written.amount.unit in ("percentage_points", "basis_points") and not self.is_level():
            return True
        return self._follows_move() or self._precedes_move() or self._follows_object()

    def is_level(self) -> bool:
        if self._after[0] in ("above", "below", "short"):
            return False
        if self._before[-2:] == ["up", "to"]:  # a ceiling, unless a price moved up to it
            return self._metric in _PRICES and not self._is_relative
        return self._last in _LEVELS

    def _follows_move(self) -> bool:
        last = self._last
        if last in _DIRECTIONS and last not in MOVES:
            return self._second_last not in _PHRASAL_VERBS and self._before[-3:-1] != ["flat", "to"]
        if last in _SUMS and not self._is_relative and self._written.amount.unit:
            return (self._metric in _PRICES and not last.startswith("rais")) or self._after[0] in ("to", ",")
        if last in ("of", "was", "were", "is", "be"):
            return self._sizes_noun()
        if last == "at":
            return self._second_last in _PACES and self._metric not in ("share_price", "rates") and self._is_relative
        if last == "by":
            return bool(self._written.amount.unit) or self._is_large or not MOVES.isdisjoint(self._before)
        if not self._is_relative and self._clause.endswith((" a ", " an "), 0, self._written.start):
            return False  # "cut a $5 billion debt"
        return last in MOVES or (self._written.signed and self._is_relative and last not in _LEVELS)

    def _sizes_noun(self) -> bool:
        """As in "a rise of 5%" and "the rise in sales was 5%"."""
        recent = self._before[-8:-1]
        if self._second_last in self._nouns:
            return "to" not in recent[-3:]
        return "to" not in recent and any(noun in self._nouns and link == "in" for noun, link in pairwise(recent))

    def _precedes_move(self) -> bool:
        """As in "a 5% rise", "a 5% sales decline" and "5% higher"."""
        if self._last in ("on", "for", "with") and not MOVES.isdisjoint(self._before):
            return False
        if self._after[0] == "off":  # "wiped 5% off its value", but not "5% off its peak"
            return _RECORDS.isdisjoint(self._after[:5])
        if self._after[0] in _COMPARATIVES:
            compares_times = re.search(r"than .{0,25}(?:year|quarter|month|week|20\d\d)", self._clause)
            is_sum = self._after[0] in ("more", "less") and not self._is_relative
            return not is_sum and ("than" not in self._after[1:4] or bool(compares_times))
        for place, word in enumerate(self._after[: 4 if self._is_relative else 2]):
            if word in self._nouns:
                return self._after[place + 1] not in ("target", "goal") and (
                    self._last != "to" or self._second_last not in MOVES
                )
            if not _is_modifier(word) or not (self._is_relative or "-" in word or word in _HEDGES):
                break
        return False

    def _follows_object(self) -> bool:
        """As in "raised prices 5%", where no preposition leads to the amount."""
        if not self._is_relative or not _is_modifier(self._last) or self._last in _LEVELS:
            return False
        for word in reversed(self._before[-6:]):
            if word in MOVES:
                return not _is_modifier(self._after[0]) or self._after[0] in ("last", "this", "year-over-year")
            if word in ("to", ",") or word in _LEVELS:
                break
        return False


def _is_modifier(word: str) -> bool:
    return word[:1].isalpha() and not is_function_word(word)


def _without_hedges(text: str) -> Iterator[str]:
    return (word for word in _WORD.findall(_LONG_HEDGE.sub("", text[-200:])) if word not in _HEDGES)


def _is_quantity(written: WrittenAmount, clause: str) -> bool:
    """With no unit, "Boeing cut 737 output" and "to 28 September" hold no quantity, but "to 1,747.15" does."""
    if written.amount.unit or written.amount.scale > 1:
        return True
    if _YEAR.fullmatch(clause, written.start, written.end):
        return False
    if "," in clause[written.start : written.end]:
        return True
    return bool(_COUNTED.match(clause, written.end) or _POUNDS.match(clause, written.end))


def _is_range(low: WrittenAmount, high: WrittenAmount, clause: str) -> bool:
    """A range is "will grow 3% to 5%"; "grew 3% to $45" and "from 3% to 5%" are not."""
    link, before = clause[low.end : high.start], ["", *_without_hedges(clause[: low.start])]
    first, second = low.amount, high.amount
    if not _RANGE.fullmatch(link) or first.unit not in (None, second.unit):
        return False
    if link == " and ":
        return before[-1] == "between"
    if link != " to ":
        return True
    if before[-1] == "from" or first.value >= second.value or first.scale not in (1, second.scale):
        return False
    if first.unit is None:
        return second.unit is not None or second.value <= 3 * first.value
    if first.unit == "percent" and _RATIOS.isdisjoint(before):
        return True
    is_estimate = before[-1] == "of" or not {"will", "to", "could", "would", "may", "should"}.isdisjoint(before[-4:-1])
    sizes_noun = not _MOVE_NOUNS.isdisjoint(clause[high.end :].split()[:1])
    return second.value <= 3 * first.value and (
        is_estimate or sizes_noun or before[-1] not in MOVES | {"by", *_DIRECTIONS}
    )
