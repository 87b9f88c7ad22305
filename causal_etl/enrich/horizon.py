"""The period of an effect's change."""

import calendar
import re
from datetime import date, timedelta
from functools import cached_property

from causal_etl.documents import Document
from causal_etl.enrich.amounts import SPELLED_NUMBERS
from causal_etl.enrich.figures import Figures
from causal_etl.enrich.wording.lists import word_lists, word_set
from causal_etl.enrich.wording.tagging import MOVES
from causal_models.links import Link
from causal_models.spans import Span

# Each horizon's length in days. A period gets the shortest horizon that holds it.
_DAYS = {"day": 1, "week": 7, "month": 35, "quarter": 98, "year": 371}
HORIZONS = (*_DAYS, "longer")

_UNIT_DAYS = {"day": 1, "session": 1, "week": 7, "month": 30, "quarter": 91, "year": 365, "decade": 3650}
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday"]
_PLACEHOLDERS = {
    "MONTH": rf"(?:(?:{'|'.join(_MONTHS)})(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?)",
    "WEEKDAY": f"(?:{'|'.join(_WEEKDAYS)})",
    "COUNT": r"(?:\d{1,3}|one|two|three|four|five|six|seven|eight|nine|ten|twelve)",
}
_LARGEST_UNDATED_MOVE = 40  # percent. A larger one is seldom a day's, unless the text says so.


def _compile(*patterns: str) -> re.Pattern[str]:
    return re.compile(re.sub("|".join(_PLACEHOLDERS), lambda name: _PLACEHOLDERS[name[0]], "|".join(patterns)))


_LISTS = word_lists("horizons")
_NOT_PERIODS, _COMPARISON, _TRADING_DAY, _EARLIER = (
    _compile(*_LISTS[name]) for name in ("not_periods", "comparison", "trading_day", "earlier")
)
_PERIOD = _compile(*(f"(?P<{name}>{'|'.join(patterns)})" for name, patterns in _LISTS["periods"].items()))
_COUNTED = _compile(
    r"\b(?:in|over|during|for|past|last|first|next|final|latest|its|a|the)(?: just| about| only| \w+ than)? "
    rf"(?P<count>COUNT)[ -](?:\w+ )?(?P<unit>{'|'.join(_UNIT_DAYS)})s?\b(?! (?:after|before|later|forecast|plan))"
)
_MONTHS_SPANNED = _compile(r"\b(?P<first>MONTH)(?:-| to | through |-to-)(?P<last>MONTH)\b")
_SINCE = _compile(
    r"\b(?:since|from (?=its|their|a (?:peak|high|low)))\b(?:[^,;]{0,30}?"
    r"(?:(?P<year>(?:19|20)\d\d)|(?P<month>MONTH)\b(?!.{0,5} (?:19|20)\d\d)|(?P<new_year>of (?:the|this) year)))?"
)
_DATE = _compile(r"\b(?P<weekday>WEEKDAY)\b|\b(?P<month>MONTH)\.? (?P<day>\d\d?)\b")
_HAS_TIME = _compile(
    r"day|session|week|month|quarter|year|decade|annual|half|since|from|term|run|yoy|y/y|ytd|\d|MONTH\b"
)
_ONGOING = re.compile(
    r"\b(?:has|have|had|having|['’]ve)\b(?: \w+ly| now| since| also| already)? \w+(?:ed|en|n|t|d|k)\b"
)
_NEXT_CLAUSE = re.compile(r"[,;]|\b(?:after|as|and|but|while|when|which|that|because|despite|from|compared)\b")
_OPENS_WITH_TIME = re.compile(r"\W*(?:(?:But|And) )?(?:in|over|for|during|since|so far|last|this|next|year)\b", re.I)
_REPORTED = re.compile(r"\b(?:sa(?:id|ys?|ying)|report\w*|post\w+|show\w*|forecast\w*|warn\w+ (?!in|on|last))")
_TRADED = word_set(_LISTS["traded"])
_MOVED = MOVES | {"up", "down", "higher", "lower", "off", "rout", "selloff"}
_MARKETS = ("share_price", "market_price", "rates", None)
_ACCOUNTS = ("revenue", "profit", "margin")


class Horizons:
    """Reads the horizons of one document."""

    def __init__(self, document: Document) -> None:
        self._text = document.text
        self._today = document.published_at.date() if document.published_at else None
        self._is_news = document.filing is None

    def read(self, label: Link, quote: Span, clause: str, figures: Figures) -> str | None:
        """`clause` is the effect's own."""
        if label.metric == "action" or (label.direction not in ("up", "down") and figures.change is None):
            return None
        words = set(re.findall(r"[\w&]+", clause))
        is_traded = label.metric == "share_price" or (label.metric in _MARKETS and not _TRADED.isdisjoint(words))
        own = _NOT_PERIODS.sub(" ", clause) if _HAS_TIME.search(clause) else clause
        around = _NOT_PERIODS.sub(" ", self._around(label, quote))
        if is_traded and self._is_news and label.modality in ("actual", None):
            return self._of_price(label, quote, own, around, figures)
        stated = self._period(own) or self._period(around) or _compared(own) or _compared(around)
        is_result = label.metric in _ACCOUNTS and label.modality == "actual" and figures != Figures()
        return stated or (self._reporting_period if is_result and self._is_news else None)

    def _of_price(self, label: Link, quote: Span, own: str, around: str, figures: Figures) -> str | None:
        """A move that is reported with no period is the day's, unless something places it earlier."""
        on_the_day, period = _TRADING_DAY.search(own), _PERIOD.search(own) or _COUNTED.search(own) or _SINCE.search(own)
        if period and not (on_the_day and on_the_day.start() < period.start()):
            return self._period(own)
        if on_the_day:
            return "day" if self._is_today(own) and not _EARLIER.search(own, 0, on_the_day.end()) else None
        if _ONGOING.search(own) or _COMPARISON.search(own):
            return self._period(around) or _compared(own)
        setting = self._setting(label, quote)
        if _EARLIER.search(setting) or not self._is_today(setting) or self._period(around):
            return None
        if figures.change is None:
            is_dated = _TRADING_DAY.search(quote.of(self._text).lower()) or _TRADING_DAY.search(self._lead)
            return "day" if is_dated and not _MOVED.isdisjoint(own.split()) else None
        if figures.level or _TRADING_DAY.search(quote.of(self._text).lower()):
            return "day"
        is_usual = figures.change.unit and (figures.change_percent or 0) <= _LARGEST_UNDATED_MOVE
        return "day" if is_usual and (label.metric == "share_price" or _TRADING_DAY.search(self._lead)) else None

    def _around(self, label: Link, quote: Span) -> str:
        """The words of the sentence that lead into the effect or run on from it, up to the cause."""
        cause, effect = label.spans
        before = self._text[quote.start : min(cause.start, effect.start)]
        opening = before.partition(",")[0] if _OPENS_WITH_TIME.match(before) else ""
        after = self._text[effect.end : cause.start if cause.start > effect.start else quote.end]
        return (
            f"{opening} ; {_NEXT_CLAUSE.split(before)[-1][-120:]} ; {_NEXT_CLAUSE.split(after, maxsplit=1)[0]}".lower()
        )

    def _setting(self, label: Link, quote: Span) -> str:
        """The words that date a move: its sentence, less what is reported in it, and how the one before opens."""
        paragraph = self._text.rfind("\n", 0, quote.start) + 1
        previous = max(self._text.rfind(". ", paragraph, max(quote.start - 2, 0)), paragraph)
        opening = self._text[previous : min(previous + 30, quote.start)]
        after = _REPORTED.split(self._text[label.effect.end : quote.end], maxsplit=1)[0].partition(",")[0]
        return _NOT_PERIODS.sub(" ", f"{opening} {self._text[quote.start : label.effect.end]}{after}".lower())

    def _period(self, words: str) -> str | None:
        if not _HAS_TIME.search(words):
            return None
        words = _COMPARISON.sub(" ", words)
        if since := _SINCE.search(words):
            return self._since(since)
        if spanned := _MONTHS_SPANNED.search(words):
            return _holding(30 * ((_month(spanned["last"]) - _month(spanned["first"])) % 12 + 1))
        counted, named = _COUNTED.search(words), _PERIOD.search(words)
        if counted and not (named and named.start() <= counted.start()):
            count = SPELLED_NUMBERS.get(counted["count"]) or int(counted["count"])
            return _holding(count * _UNIT_DAYS[counted["unit"]])
        return named.lastgroup if named else None

    def _since(self, since: re.Match[str]) -> str | None:
        if since["new_year"]:
            return "year"
        if self._today and since["year"]:
            return "year" if int(since["year"]) == self._today.year else "longer"
        if self._today and since["month"]:
            return _holding(max(30 * ((self._today.month - _month(since["month"])) % 12), 30))
        return None

    def _is_today(self, words: str) -> bool:
        """Whether the first day that the words name, if any, is that of publication or the trading day before."""
        named = _DATE.search(words)
        if not named or not self._today:
            return not named or bool(named["weekday"])
        days = _latest_days(self._today)
        if named["weekday"]:
            return _WEEKDAYS.index(named["weekday"]) in (day.weekday() for day in days)
        return (_month(named["month"]), int(named["day"])) in ((day.month, day.day) for day in days)

    @cached_property
    def _lead(self) -> str:
        return " ".join(self._text[:600].split("\n")[:2]).lower()

    @cached_property
    def _reporting_period(self) -> str | None:
        """A story that opens with a quarter's results gives that quarter's figures."""
        return "quarter" if self._period(_NOT_PERIODS.sub(" ", self._lead)) == "quarter" else None


def _compared(words: str) -> str | None:
    match = _COMPARISON.search(words) if _HAS_TIME.search(words) else None
    return match and next(unit if unit in _DAYS else "year" for unit in match.groups() if unit)


def _holding(days: int) -> str:
    return next((horizon for horizon, length in _DAYS.items() if days <= length), "longer")


def _month(name: str) -> int:
    return _MONTHS.index(name[:3]) + 1


def _latest_days(today: date) -> list[date]:
    """From the last weekday before today until tomorrow, which Asia has already reached."""
    back = {calendar.MONDAY: 3, calendar.SUNDAY: 2}.get(today.weekday(), 1)
    return [today + timedelta(days=offset) for offset in range(-back, 2)]
