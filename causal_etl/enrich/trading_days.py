"""The first trading day on which one could act on a piece of news."""

from bisect import bisect_right
from datetime import UTC, date, datetime
from functools import cache

EXCHANGE = "XNYS"  # the New York Stock Exchange

_YEARS = range(1970, 2200)  # those for which the calendar knows the holidays


def trade_date(known_at: datetime) -> date | None:
    """The first session that closes after that moment."""
    if known_at.year not in _YEARS:
        return None
    closes = _closes(known_at.astimezone(UTC).year // 10 * 10)
    return closes[bisect_right(closes, known_at)].date()


@cache
def _closes(decade: int) -> list[datetime]:
    import exchange_calendars  # slow to import

    calendar = exchange_calendars.get_calendar(EXCHANGE, start=f"{decade}-01-01", end=f"{decade + 10}-01-31")
    return [close.to_pydatetime() for close in calendar.closes]
