"""Time zones as people name them: in a date, in a column of their own, or in a column's name."""

import re
from contextlib import suppress
from datetime import datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

from causal_etl.readers.word_lists import lists_beside

NEW_YORK = ZoneInfo("America/New_York")

_LISTS = lists_beside(__file__)
_HOURS: dict[str, float] = _LISTS["hours"]
_REGIONS = {name: region for region, names in _LISTS["regions"].items() for name in names}
_IANA = r"(?:Africa|America|Asia|Atlantic|Australia|Canada|Etc|Europe|Indian|Pacific|US)/[\w/+-]+"
_AREAS = ("America", "Europe", "Asia", "Australia", "Africa")
_BRACKET = re.compile(r"[(\[]([A-Za-z ]+)[)\]]")
_SEASONS = [datetime.fromisoformat(day) for day in ("2024-01-15", "2024-07-15")]
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+-]?)(0?\d|1[0-4])(?::?(00|30|45)|\.0)?")
_NAMES = "|".join(name.replace(" ", "[ _]?") for name in sorted({*_HOURS, *_REGIONS}, key=len, reverse=True))
_ZONE = rf"{_IANA}|(?:UTC|GMT) ?[+-]\d[\d:]*|(?:{_NAMES})(?:[ _](?:standard |daylight |summer )?time\b)?"
_IN_LABEL = re.compile(rf"(?:(?<![a-z])|(?-i:(?<=[a-z])(?=[A-Z])))({_ZONE})(?![a-z])", re.I)
_NOTE = re.compile(
    rf"(?:(?:times|dates|timestamps)(?: are| shown| given| in|:)+|time ?zone\W*) ({_ZONE})(?![a-z])", re.I
)
# Abbreviations are left to the date's own parser, which knows them from "AM" and from a weekday.
_AFTER_TIME = re.compile(rf"(?<=[\dmM]) ?[ (\[]({_IANA}|(?![A-Z]{{1,4}}\b[)\]]?$)(?i:{_ZONE}))[)\]]?$")


@lru_cache(maxsize=256)
def zone_named(text: str) -> tzinfo | None:
    """The zone that is written as "America/New_York", "EST", "Eastern Time" or "UTC-05:00"."""
    text = re.sub(r"^\((?:UTC|GMT)[^)]*\) (?=\w)", "", text.strip())  # Windows puts winter's offset first
    if re.fullmatch(_IANA, text):
        try:
            return ZoneInfo(text)
        except (KeyError, ValueError, OSError):
            return None
    name = _bare(text)
    if name in _HOURS:
        return timezone(timedelta(hours=_HOURS[name]), name)
    if re.fullmatch(r"[+-]?[369][03]0", name):  # -300 may be minutes, or three hours
        return None
    if offset := _OFFSET.fullmatch(name):
        size = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(-size if offset[1] == "-" else size)
    if re.fullmatch(r"[+-]?\d\d?\.(5|75)", name):
        return timezone(timedelta(hours=float(name))) if abs(float(name)) < 14 else None
    if re.fullmatch(r"[+-]?\d{3}00", name) and int(name) % 900 == 0 and abs(int(name)) <= 14 * 3600:  # in seconds
        return timezone(timedelta(seconds=int(name)))
    return ZoneInfo(_REGIONS[name]) if name in _REGIONS else _city(name)


def _city(name: str) -> tzinfo | None:
    for area in _AREAS if re.fullmatch(r"[A-Z][A-Z ]{3,20}", name) else ():
        with suppress(KeyError):
            return ZoneInfo(f"{area}/{name.title().replace(' ', '_')}")
    return None


def is_called(zone: tzinfo, label: str) -> bool:
    """Whether a label has one of the zone's abbreviations that other zones use too: CST is also China's."""
    names = {zone.tzname(day) for day in _SEASONS} & set(_LISTS["shared"])
    return not names.isdisjoint(re.findall("[A-Z]+", label.upper()))


@lru_cache(maxsize=256)
def split_label(label: str) -> tuple[str, tzinfo | None]:
    """A column's name without its zone, and the zone. "Date (EST)" heads summer's dates too, so it means New York."""
    if not (match := _IN_LABEL.search(label)):
        bracket = _BRACKET.search(label)
        return label, _city(_bare(bracket[1])) if bracket else None
    region = _REGIONS.get(_bare(match[1]))
    rest = label[: match.start()] + ("time" if match[1].lower().endswith("time") else "") + label[match.end() :]
    return rest, ZoneInfo(region) if region else zone_named(match[1])


def zone_noted(note: str) -> tzinfo | None:
    """The zone in a note such as "All times are US Eastern"."""
    match = _NOTE.search(note)
    return split_label(match[1])[1] if match else None


def split_date(text: str) -> tuple[str, tzinfo | None]:
    """A date without the zone that is spelt out after its time, and the zone."""
    match = _AFTER_TIME.search(text)
    zone = zone_named(match[1]) if match else None
    return (text[: match.start()], zone) if match and zone else (text, None)


def _bare(text: str) -> str:
    name = re.sub(r"( (STANDARD|DAYLIGHT|SUMMER))? TIME\b.*", "", text.upper().replace("_", " "))
    return next((known for known in _REGIONS if known.replace(" ", "") == name), name)
