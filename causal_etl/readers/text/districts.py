"""The Federal Reserve's districts, which the Beige Book is divided by."""

import re

from causal_etl.readers.word_lists import lists_beside

_DISTRICTS: list[str] = lists_beside(__file__)["districts"]
_ANY = "|".join(map(re.escape, _DISTRICTS))
_HIGHLIGHTS = "Highlights by Federal Reserve District"
_HEADING = re.compile(rf"(?:Federal ?Reserve ?Bank ?of |\w+ District ?\W{{1,3}} ?)?({_ANY})", re.I)


def is_beige_book(text: str) -> bool:
    return "beige book" in text[:300].lower() or _HIGHLIGHTS in text


def district_headed(line: str) -> str | None:
    return match[1].title() if (match := _HEADING.fullmatch(line)) else None


def district_in(title: str) -> str | None:
    named = set(re.findall(_ANY, title))
    return named.pop() if len(named) == 1 else None


def set_districts_apart(text: str) -> str:
    """The national summary ends with a paragraph on each district, whose name is its heading."""
    before, highlights, rest = text.partition(f"{_HIGHLIGHTS} ")
    if not rest.startswith(_DISTRICTS[0]):
        return text
    lines = [before.rstrip(), highlights.rstrip()]
    for district in _DISTRICTS:
        glued = rf"(?:^|(?<=[.\"”)]) ){re.escape(district)} (?!(?:City|State|Fed|District) [a-z]+ed\b|City)(?=[A-Z])"
        if match := re.search(glued, rest):
            lines += [rest[: match.start()], district]
            rest = rest[match.end() :]
    return "\n".join(filter(None, [*lines, rest]))
