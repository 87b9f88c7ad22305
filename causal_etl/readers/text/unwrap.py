"""Joins hard-wrapped lines, so that a line break always means a new paragraph."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

ENDS_SENTENCE = re.compile(r"[.!?:][\"'”’)\]]*$")
BULLET = re.compile(r"[•▪■●◦‣·\ue000-\uf8ff]|([-–*o]|\(?(\d{1,2}|[a-z]|[ivx]+)\)|\d{1,2}\.) ")
_LEFT_OPEN = re.compile(r"(,|\b(a|an|and|as|at|because|by|for|from|in|its|of|or|than|that|the|to|with))$")
_BROKEN_WORD = re.compile(r"-?([^\W\d_]+)-$")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_COMPOUND_START = re.compile(r"non|self|well|long|short|year|full|high|higher|low|lower|third|half|one|two|three")
_WIDTHS = range(20, 135)


class Joiner:
    """Joins the lines of one text, whose own spelling tells "manu-facturing" from "long-term"."""

    def __init__(self, text: str) -> None:
        self._text = text

    def join(self, lines: Iterable[str]) -> str:
        pieces: list[str] = []
        for line in lines:
            if pieces and (left := _BROKEN_WORD.search(pieces[-1][-40:])) and (right := _WORD.match(line)):
                if right[0] in ("and", "or", "to") and not self._knows(f"{left[1]}{right[0]}"):
                    pieces.append(" ")  # "short- and long-term"
                elif not left[0].startswith("-") and self._is_one_word(left[1], right[0].partition("-")[0]):
                    pieces[-1] = pieces[-1][:-1]
            elif pieces and not re.search(r"\w-$", pieces[-1][-2:]):
                pieces.append(" ")
            pieces.append(line)
        return "".join(pieces)

    def _is_one_word(self, left: str, right: str) -> bool:
        if self._knows(left + right):
            return True
        if right[0].isupper() or self._knows(f"{left}-{right}") or _COMPOUND_START.fullmatch(left.lower()):
            return False
        return not (len(left) > 3 and self._knows(left) and self._knows(right))

    def _knows(self, word: str) -> bool:
        return word.lower() in self._words

    @cached_property
    def _words(self) -> set[str]:
        sample = re.sub(r"-\s*\n\s*", "q", self._text[:1_000_000].lower())  # "q" spoils the broken halves
        return set(_WORD.findall(sample))


def runs_on(line: str, following: str) -> bool:
    """Whether the words alone show that a sentence crosses this break."""
    ending = line[-12:]
    if BULLET.match(following) or ENDS_SENTENCE.search(ending):
        return False
    return starts_small(following) or is_left_open(line)


def rejoined(lines: Iterable[str]) -> str:
    """One paragraph to a line, with no break left in mid-sentence."""
    kept: list[str] = []
    for line in lines:
        if kept and runs_on(kept[-1], line):
            kept[-1] += f" {line}"
        else:
            kept.append(line)
    return "\n".join(kept)


def is_left_open(line: str) -> bool:
    return bool(_LEFT_OPEN.search(line[-12:]))


def unwrap(text: str) -> list[str]:
    """The paragraphs of plain text, whether it has one to a line or is wrapped at some margin."""
    raw = text.split("\n")
    lines = [" ".join(line.split()) for line in raw]
    if len(lines) == 1:
        return lines if lines[0] else []
    margin = _margin(raw, lines)
    groups: list[list[str]] = []
    for index, line in enumerate(lines):
        if not line:
            continue
        previous = lines[index - 1] if index else ""
        if previous:
            joined = len(previous) >= _WIDTHS.start and runs_on(previous, line)
            joined = joined or bool(margin and _was_wrapped(raw[index - 1], raw[index], margin))
        else:  # double spacing, or a page break
            joined = bool(groups) and len(groups[-1][-1]) > 40 and starts_small(line) and runs_on(groups[-1][-1], line)
        if joined:
            groups[-1].append(line)
        else:
            groups.append([line])
    joiner = Joiner(text)
    return [joiner.join(group) for group in groups]


def starts_small(line: str) -> bool:
    word = line.partition(" ")[0]
    return word[0].islower() and word.islower() and not word.startswith(("http", "www."))  # not "iPhone" or "eBay"


def _margin(raw: list[str], lines: list[str]) -> int | None:
    """The column that the text was wrapped at, going by the lines that stop in mid-sentence."""
    breaks = [(index, a, b) for index, (a, b) in enumerate(pairwise(lines)) if a and b]
    widths = sorted(len(raw[index].rstrip()) for index, line, following in breaks if runs_on(line, following))
    if not widths or len(widths) < len(breaks) / 5:
        return None
    margin = widths[len(widths) * 3 // 4]
    return margin if margin in _WIDTHS else None


def _was_wrapped(line: str, following: str, margin: int) -> bool:
    """Whether the next word had no room on this line, and nothing marks it as the start of a paragraph."""
    indent, next_indent = (len(text) - len(text.lstrip()) for text in (line, following))
    width = len(line.rstrip())
    ended = ENDS_SENTENCE.search(line.rstrip()[-12:]) or line.rstrip().endswith((";", "; and", "; or"))
    if ended and (next_indent > indent + 1 or BULLET.match(following.lstrip())):
        return False
    if following.lstrip().startswith(("•", "* ", "- ")) or width > margin * 1.3:
        return False
    return width + 1 + len(following.split()[0]) > margin * (0.95 if ended else 0.85)
