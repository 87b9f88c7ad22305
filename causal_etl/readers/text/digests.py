"""Tells a text that is several articles, or a list of headlines, from one article."""

import re
from itertools import pairwise

from causal_etl.readers.text.subheads import is_usual_heading
from causal_etl.readers.text.unwrap import BULLET, ENDS_SENTENCE, is_left_open

_LONGEST_HEADLINE = 200
_RULE = re.compile(r"([-=_*#~] ?){3,}")
_FULL_STOP = re.compile(r"(\b[a-z\d]\w{2,}|[%)\d])[.!][\"”]? [A-Z]|(\b[a-z\d]\w*|\w{5}|[%)])[.!][\"”]?$")
MASTHEAD = re.compile(
    r"(\S+ ){0,3}(news|digest|brief(ing)?|round-?up|clippings|cuttings|stories|articles|headlines|newsletter)", re.I
)
_WITHIN_A_RELEASE = re.compile(
    r"about |by |(conference|earnings) call|webcast|contacts?\b|forward|notes? to|\S+$", re.I
)


def is_headline(line: str) -> bool:
    return len(line) <= _LONGEST_HEADLINE and not ENDS_SENTENCE.search(line.rstrip("?"))


def could_be_story(heading: str) -> bool:
    """Whether a heading could be an article's, and not that of a part such as "Outlook" or "Results of operations"."""
    return not (is_usual_heading(heading.title()) or _WITHIN_A_RELEASE.match(heading.strip()))


def is_list_of_headlines(lines: list[str]) -> bool:
    """`lines` are as the file has them, with none blank. Wrapped prose has full stops, and lines that end in "the"."""
    if len(lines) < 3 or any(len(line) > 2 * _LONGEST_HEADLINE for line in lines):
        return False
    stops = sum(bool(_FULL_STOP.search(line)) for line in lines)
    unlike = sum(line.count(" ") < 2 or is_left_open(line) or bool(BULLET.match(line)) for line in lines[1:])
    return stops <= len(lines) // 8 and unlike <= len(lines) // 8


def openings_below_rules(lines: list[str]) -> list[int]:
    """For articles with no datelines: the index of the line below each headline that follows a row of dashes."""
    if len(lines) < 2 or not is_headline(lines[0]):
        return []
    return [1, *(index + 2 for index, line in enumerate(lines[:-2]) if _RULE.fullmatch(line))]


def split_at(lines: list[str], openings: list[int]) -> list[list[str]]:
    """The articles whose datelines or first paragraphs are at these indexes, each from its headline on."""
    starts = [0]
    for previous, opening in pairwise(openings):
        start = opening
        while start > max(previous + 1, opening - 3) and _is_above_opening(lines[start - 1]):
            start -= 1
        has_headline = start < opening and not (is_usual_heading(lines[start]) or _WITHIN_A_RELEASE.match(lines[start]))
        if has_headline and any(map(ENDS_SENTENCE.search, lines[previous:start])):
            starts.append(start)
    if len(starts) > 1 and openings[0] > 1 and MASTHEAD.fullmatch(lines[0]):
        starts[0] = 1
    parts = (lines[start:end] for start, end in pairwise([*starts, len(lines)]))
    return [[line for line in part if len(starts) == 1 or not _RULE.fullmatch(line)] for part in parts]


def _is_above_opening(line: str) -> bool:
    return is_headline(line) and not _RULE.fullmatch(line) and not line.startswith("(")
