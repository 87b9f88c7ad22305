"""What a page embeds in its sentences: a formula, which becomes words, and a live share price, which is dropped."""

import re
from html import escape

from lxml import etree

_MATH = re.compile(r"<(?:\w+:)?math[\s>](?:(?!<(?:\w+:)?math[\s>]).){0,20000}?</(?:\w+:)?math>", re.S)
_OPERATORS = {"mfrac": "/", "msup": "^"}

_INLINE = r"/?(?:[abi]|span|em|strong|small|su[bp]|data|\w+-[\w-]+)\b[^<>]*+>"
_TAG = f"(?:<{_INLINE})"
_SIGN = r"(?:[-+−–▲▼]|&(?:minus|plus|ndash|#8722|#43);)"
_QUOTE = re.compile(
    rf"<(?<=[\w.)]<){_INLINE}{_TAG}{{0,8}}+(?:[A-Z.]{{1,6}}+,?(?: |{_TAG}){{0,8}}+)?"
    rf"{_SIGN} ?{_TAG}{{0,8}}+\d++(?:\.\d++)?{_TAG}{{0,8}}+%(?=\s*</)"
)
# A rate may be written as a spread: "Libor+1.5%".
_NAME = re.compile(r"\b(?!(?i:sub|mid|prime|base|libor|euribor|sofr|sonia|[cr]pi)$)[A-Z][\w&.'’]*\)?$")


def as_written(html: str) -> str:
    if "math>" in html:
        html = _MATH.sub(_formula, html)
    return _QUOTE.sub(_without_quote, html)


def _formula(match: re.Match[str]) -> str:
    words = " ".join(_words(etree.HTML(match[0])).split())
    before = match.string[match.start() - 1 : match.start()]
    return escape(f" {words}" if before.isalnum() or before == ">" else words)


def _words(element: etree._Element) -> str:
    tag = element.tag.rpartition(":")[2] if isinstance(element.tag, str) else "annotation"
    if tag.startswith("annotation"):  # the same formula again, in TeX
        return ""
    parts = [_words(child) for child in element]
    if tag not in _OPERATORS:
        return (element.text or "").strip() + "".join(parts)
    operands = (part if re.fullmatch(r"[\w.,]+", part) else f"({part.strip()})" for part in parts if part)
    return (" " if tag == "mfrac" else "") + _OPERATORS[tag].join(operands)


def _without_quote(match: re.Match[str]) -> str:
    """A change in an element of its own, hard against a name, is the price when the page was fetched."""
    is_quote = _NAME.search(match.string, max(0, match.start() - 40), match.start())
    return "".join(re.findall(_TAG, match[0])) if is_quote else match[0]
