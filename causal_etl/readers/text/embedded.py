"""What a page embeds in its sentences: formulas and fractions, links to notes, and live share prices."""

import re
from html import escape

from lxml import etree

from causal_etl.readers.text.stylesheets import with_known_classes

_MATH = re.compile(r"<(?:\w+:)?math[\s>](?:(?!<(?:\w+:)?math[\s>]).){0,20000}?</(?:\w+:)?math>", re.S)
_OPERATORS = {"mfrac": "/", "msup": "^"}

_INLINE = r"/?(?:[abi]|span|font|em|strong|small|su[bp]|data|\w+-[\w-]+)\b[^<>]*+>"
_TAG = f"(?:<{_INLINE})"
_SIGN = r"(?:[-+−–▲▼]|&(?:minus|plus|ndash|#8722|#43);)"
_QUOTE = re.compile(
    rf"<(?<=[\w.)]<){_INLINE}{_TAG}{{0,8}}+(?:[A-Z.]{{1,6}}+,?(?: |{_TAG}){{0,8}}+)?"
    rf"{_SIGN} ?{_TAG}{{0,8}}+\d++(?:\.\d++)?{_TAG}{{0,8}}+%(?=\s*</)"
)
_FRACTION = re.compile(
    rf"<(?<=\d<)(?={_INLINE}{_TAG}{{0,4}}+(\d\d?){_TAG}{{0,4}}+(?:[/⁄]|&frasl;|&#8260;){_TAG}{{0,4}}+([2-8]|16|32|64)\b(?!/))"
)
# Hard against a word, or in brackets: "see Note <a>4</a>" is part of its sentence.
_NOTE_LINK = re.compile(
    r"""<a\s[^<>]*?href=["']?#[^<>]*>(?:<[^<>/]*>){0,3}(\[?(?:\d{1,3}|[*†‡])\]?)(?:</[^<>a]*>|</span>){0,3}</a>""", re.I
)
# A rate may be written as a spread: "Libor+1.5%".
_NAME = re.compile(r"\b(?!(?i:sub|mid|prime|base|libor|euribor|sofr|sonia|[cr]pi)$)[A-Z][\w&.'’]*\)?$")


def as_written(html: str) -> str:
    if "math>" in html:
        html = _MATH.sub(_formula, html)
    html = _NOTE_LINK.sub(_note_mark, _FRACTION.sub(_fraction, with_known_classes(html)))
    return _QUOTE.sub(_without_quote, html)


def _fraction(match: re.Match[str]) -> str:
    """Only its style parts it from the whole number."""
    return " <" if int(match[1]) < int(match[2]) else "<"


def _note_mark(link: re.Match[str]) -> str:
    before = re.sub(_TAG, "", link.string[max(0, link.start() - 200) : link.start()])
    is_cited = not before or before.endswith((" ", "\n", "\xa0", "nbsp;", "#160;", "(", "-", ">"))
    return link[0] if is_cited and link[1].isdigit() else f"<sup>{link[1]}</sup>"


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
