"""How an HTML element looks to a reader, going by its tag, class and style."""

import re
from collections.abc import Mapping

_UNSEEN_CLASS = re.compile(
    r"sr-only|sr_only|visually[-_]?hidden|screen[-_]?reader|a11y[-_]?(hidden|only)|off[-_]?screen|assistive"
    r"|element-invisible|\bu-hidden\b|show-for-sr|tooltip[-_]*(text|content)|popover[-_]*(body|content)"
    r"|(?<!\S)(watermark|preheader|sidenote|material-(icons|symbols)\S*)(?!\S)",
    re.I,
)
# With a second class such as "md:inline", it shows on a wider screen.
_HIDDEN_CLASS = re.compile(r"(?!.*[:-](?:inline|block|flex)).*(?<!\S)(?:hidden|hide|d-none|is-hidden)(?!\S)")
_NO_SIZE = re.compile(r"(?:font-size|opacity): ?0(?:px|pt|r?em)?(?![.\d])", re.I)
_UNSEEN_STYLE = re.compile(
    r"display: ?none|visibility: ?hidden|clip: ?rect\( ?[01](px)?[, ]|clip-path: ?inset\((50|100)%|left: ?-\d{4}"
    r"|line-through|(?:^|[ ;])(?:max-)?height: ?[01](?:px)?(?![.\w]).*overflow: ?hidden"
    r"|overflow: ?hidden.*[ ;](?:max-)?height: ?[01](?:px)?(?![.\w])",
    re.I,
)
_RAISED_CLASS = re.compile(r"\b(sup|super(script)?|(footnote|fn|note)[-_]?(ref\w*|mark\w*|link)|footnote)\b", re.I)
_RAISED_STYLE = re.compile(r"(vertical-align|font-variant-position): ?sup", re.I)
_SHIFTED_UP = re.compile(r"(?<!-)(top: ?-|bottom: ?)([2-7](\.\d+)?p[tx]|0?\.[2-9]\d*e[mx])", re.I)
_LIFTED = re.compile(
    r"(?<!-)top: ?-[\d.]*[1-9]|(?<!-)bottom: ?[\d.]*[1-9]|vertical-align: ?((text-)?top|[\d.]*[1-9])", re.I
)
_SMALL = re.compile(
    r"font(-size)?: ?([4-7](\.\d+)?pt|([5-9]|10)(\.\d+)?px|[4-8]\d(\.\d+)?%|0?\.[4-8]\d*r?em|smaller|x+-small)", re.I
)
_SPACED_STYLE = re.compile(r"(padding|margin)-left: ?[1-9]|inline-block", re.I)


def is_unseen(tag: str, attributes: Mapping[str, str]) -> bool:
    """Of an inline element. A block may have no size of type or no opacity, and still show what is in it."""
    return is_unseen_block(tag, attributes) or bool(
        _NO_SIZE.search(attributes.get("style", "")) or _HIDDEN_CLASS.match(attributes.get("class", ""))
    )


def is_unseen_block(tag: str, attributes: Mapping[str, str]) -> bool:
    """Struck out, hidden, a watermark, or there only for screen readers."""
    return (
        tag in ("del", "strike")
        or "hidden" in attributes
        or attributes.get("role") == "tooltip"
        or bool(_UNSEEN_CLASS.search(attributes.get("class", "")) or _UNSEEN_STYLE.search(attributes.get("style", "")))
    )


def is_raised(tag: str, attributes: Mapping[str, str]) -> bool:
    if tag == "sup" or attributes.get("role") == "doc-noteref" or _RAISED_CLASS.search(attributes.get("class", "")):
        return True
    if tag == "a" and re.match(r"#_?(fn|ftn|edn|footnote|endnote|cite)", attributes.get("href", "")):
        return True
    style = attributes.get("style", "")
    is_small = _SMALL.search(style) or attributes.get("size") in ("1", "-2")
    is_shifted = "relative" in style.lower() and _SHIFTED_UP.search(style)
    return bool(_RAISED_STYLE.search(style) or is_shifted or (is_small and _LIFTED.search(style)))


def stands_apart(attributes: Mapping[str, str]) -> bool:
    """Set off from the word before it by its style, with no space in the text."""
    return bool(_SPACED_STYLE.search(attributes.get("style", ""))) or "frac" in attributes.get("class", "")
