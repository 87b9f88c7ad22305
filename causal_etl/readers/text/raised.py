"""Raised text. A footnote's mark must not become a digit of the figure before it, nor a numerator of a whole number."""

import re

_UP, _DOWN = "\ufdd0", "\ufdd1"  # noncharacters, which Unicode sets aside for a program's own use
_SUPERSCRIPTS, _DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾", "0123456789()"
_LOWERED = str.maketrans(_SUPERSCRIPTS + "₀₁₂₃₄₅₆₇₈₉", _DIGITS + _DIGITS[:10])
_RAISED_AGAIN = str.maketrans(_DIGITS, _SUPERSCRIPTS)
_ANY = re.compile(f"[{_UP}{_DOWN}{_SUPERSCRIPTS}]")
_SUPERSCRIPT_RUN = re.compile(f"[{_SUPERSCRIPTS}]+(?:,[{_SUPERSCRIPTS}]+)*")
_FRACTION = re.compile(rf"{_UP} ?(\d\d?)(?: ?{_DOWN} ?[/⁄] ?([\d₀-₉]{{1,3}})|[/⁄](\d{{1,3}}) ?{_DOWN})")
_RAISED = re.compile(f"( ?){_UP}([^{_UP}{_DOWN}]*){_DOWN}")
_MARKS = re.compile(
    r"(?:[(\[]?(?:(?:[Nn]ote )?\d{1,3}+(?:[-–]\d{1,3}+)?|[a-h](?![a-z])|[ivx]{1,4}+(?![a-z])|[*†‡§]++)[)\]]?[, ]*+)++"
    r"|[(\[][A-Z]{1,3}[)\]]|TM|SM|[, ]*"
)
_ON_THE_LINE = re.compile(r"[\[(](?<=\d.)\d[\])](?= (?:[mb]illion|thousand|percent)\b)")  # once the markup is lost
_FUSED_FRACTION = re.compile(r"(?<=\d)(?=[1-7]⁄[2-8](?!\d))")
_BASE_OF_POWER = re.compile(r"(?:(?<![\w$€£.,'’])(?:[kc]?m|ft|mi|yd|[Rx]|10)|(?<![$€£\d.,])\b[\d.,]+k?m)$")
_SCALE = re.compile(r" ?(%|percent|[mb]illion|thousand)")


def raised(text: str) -> str:
    """The text, marked for `settle`."""
    return f"{_UP}{text.replace(_UP, '').replace(_DOWN, '')}{_DOWN}"


def with_figures_whole(text: str) -> str:
    """For text that has lost its markup: "$310[2] million", and "67⁄8%" with a fraction's own slash."""
    return _ON_THE_LINE.sub("", _FUSED_FRACTION.sub(" ", text).replace("⁄", "/") if "⁄" in text else text)


def settle(text: str, *, opens_paragraph: bool = True) -> str:
    """Without footnote marks, and with "6⁷/₈" as "6 7/8". Ordinals, powers and the number that opens a note stay."""
    if not _ANY.search(text):
        return text

    def settled(match: re.Match[str]) -> str:
        space, content = match[1], match[2].strip()
        before = match.string[max(0, match.start() - 20) : match.start()]
        if not _MARKS.fullmatch(content):
            joins_figure = content[:1].isdigit() and before[-1:].isdigit()
            return (" " if joins_figure else space) + match[2]
        if opens_paragraph and not before.rpartition("\n")[2].strip():
            return f"{space}{content} "
        is_power = content.isdigit() and not space and _BASE_OF_POWER.search(before)
        if is_power and not _SCALE.match(match.string, match.end()):
            return content.translate(_RAISED_AGAIN)
        word_follows = match.string[match.end() : match.end() + 1].isalnum()
        return " " if word_follows or match[2].endswith(" ") else ""

    text = _SUPERSCRIPT_RUN.sub(lambda run: raised(run[0].translate(_LOWERED)), text).replace(_DOWN + _UP, "")
    text = _RAISED.sub(settled, _FRACTION.sub(_fraction, text))
    return text.replace(_UP, "").replace(_DOWN, "")


def _fraction(match: re.Match[str]) -> str:
    numerator, denominator = match[1], (match[2] or match[3]).translate(_LOWERED)
    is_year = match.string[max(0, match.start() - 4) : match.start()].isdigit() and denominator.startswith("20")
    if is_year or int(numerator) >= int(denominator):
        return match[0]
    return f"{' ' if match.string[: match.start()][-1:].isdigit() else ''}{numerator}/{denominator}"
