"""Runs of capitalised words, in which every name lies."""

import re
from bisect import bisect_right
from typing import NamedTuple

from causal_etl.enrich.entities.vocabulary import CONJUNCTIONS, DETERMINERS, MONTHS, OPENERS, PREPOSITIONS
from causal_models.spans import Span

_WORD = (
    r"(?![A-Z\d]{2,8}[a-z]?\.[A-Z]{1,2}\b)"  # not a code, such as BARC.L
    r"(?:[A-ZÀ-Þ]|\d{1,3}[A-Z]|[ei][A-Z]|\d\dst(?= [A-Z]))"
    r"(?:[\w&*]|[.'’](?=\w)|\+(?=[A-Z])|-(?=[A-Z\d]|op|mart\b))*+(?:(?<=\b[A-Z])\.)?"
)
_JOINER = (
    r",? (?=(?:Inc|Ltd|LLC)\b)|(?:(?<=\bSt)|(?<=Jos)|(?<=Bros))\. | (?:& |of |de |dei |di |and (?=Co(?:mpany)?\b))?"
)
_NUMBER = r" \d\d?\b(?![.,:]\d|%| (?:percent|per cent|[mb]illion))"
_RUN = re.compile(
    rf"(?=[\dA-ZÀ-Þei])(?<![\w&$@#/])(?<![A-Z\d]\.){_WORD}(?:(?:{_JOINER}){_WORD}| plc\b|{_NUMBER}){{0,20}}"
)
# Alone these name no company, and they are common.
_NO_NAMES = {word.title() for word in OPENERS | MONTHS | DETERMINERS | PREPOSITIONS | CONJUNCTIONS} | {"I", "He", "We"}
_RUN_WORD = re.compile(r"[^ ,]+")
_SENTENCE_OPENING = re.compile(r"""(?:^|\n|[.?!:]["”’)]? |[-–—•] |["“‘(])\Z""")
_LOWER_CASE_WORD = re.compile(r"(?<![\w'’.-])(?!with\b|from\b|over\b|amid\b|into\b|after\b)[a-z]{4}")


class Capitals(NamedTuple):
    words: list[Span]
    opens_sentence: bool
    in_title: bool  # in a line Where Every Word Has a Capital

    def capital_says_nothing(self, place: int) -> bool:
        return self.in_title or (place == 0 and self.opens_sentence)


class Titles:
    """The lines of a text that are in title case."""

    def __init__(self, text: str) -> None:
        lines = (Span(*line.span()) for line in re.finditer(r".+", text))
        self._lines = [
            line
            for line in lines
            if line.end - line.start < 250 and not _LOWER_CASE_WORD.search(text, *line) and text[line.end - 1] != "."
        ]

    def hold(self, position: int) -> bool:
        place = bisect_right(self._lines, position, key=lambda line: line.start)
        return place > 0 and position < self._lines[place - 1].end


def opens_sentence(text: str, position: int) -> bool:
    return position == 0 or bool(_SENTENCE_OPENING.search(text, max(position - 3, 0), position))


def find_runs(text: str, titles: Titles) -> list[Capitals]:
    return [
        Capitals(
            [Span(*word.span()) for word in _RUN_WORD.finditer(text, *run.span())],
            opens_sentence(text, run.start()),
            titles.hold(run.start()),
        )
        for run in _RUN.finditer(text)
        if run[0] not in _NO_NAMES
    ]
