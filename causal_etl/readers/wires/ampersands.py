"""Ampersands as wire services write them, made into valid XML."""

import re
from html.entities import html5

_AMPERSAND = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!#\d+;|#[xX][\da-fA-F]+;)(\w+;)?", re.S)


def escape_ampersands(xml: str) -> str:
    """The bare one of "S&P" stays a character. HTML's entities become numbers, and no other entity can expand."""
    return _AMPERSAND.sub(_escaped, xml)


def _escaped(match: re.Match[str]) -> str:
    if match[0][0] == "<" or match[1] in ("amp;", "lt;", "gt;", "quot;", "apos;"):
        return match[0]
    if match[1] in html5:
        return "".join(f"&#{ord(character)};" for character in html5[match[1]])
    return f"&amp;{match[1] or ''}"
