"""Tells a text that is several articles, or a list of headlines, from one article."""

import re
from itertools import pairwise

from causal_etl.readers.text.unwrap import BULLET, ENDS_SENTENCE, is_left_open

_LONGEST_HEADLINE = 200
_RULE = re.compile(r"([-=_*#~] ?){3,}")


def is_headline(line: str) -> bool:
    return len(line) <= _LONGEST_HEADLINE and not ENDS_SENTENCE.search(line.rstrip("?"))


def is_list_of_headlines(lines: list[str]) -> bool:
    """`lines` are as the file has them, with none blank. Wrapped prose has full stops, and lines that end in "the"."""
    if len(lines) < 3 or any(len(line) > 2 * _LONGEST_HEADLINE for line in lines):
        return False
    stops = sum(bool(re.search(r"\b[a-z\d]\w{2,}[.!][\"”]?( [A-Z]|$)", line)) for line in lines)
    unlike = sum(line.count(" ") < 2 or is_left_open(line) or bool(BULLET.match(line)) for line in lines[1:])
    return stops <= len(lines) // 8 and unlike <= len(lines) // 8


def split_at(lines: list[str], datelines: list[int]) -> list[list[str]]:
    """The articles whose datelines are at these indexes, each from its headline on."""
    starts = [0]
    for previous, dateline in pairwise(datelines):
        start = dateline
        while start > max(previous + 1, dateline - 3) and _is_above_dateline(lines[start - 1]):
            start -= 1
        if start < dateline and any(ENDS_SENTENCE.search(line) for line in lines[starts[-1] : start]):
            starts.append(start)
    parts = (lines[start:end] for start, end in pairwise([*starts, len(lines)]))
    return [[line for line in part if len(starts) == 1 or not _RULE.fullmatch(line)] for part in parts]


def _is_above_dateline(line: str) -> bool:
    return is_headline(line) and not _RULE.fullmatch(line) and not line.startswith("(")
