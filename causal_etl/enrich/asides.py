"""The parts of a body that are not the article: teasers, lists of links and disclaimers."""

import re
from functools import cache, cached_property
from itertools import takewhile

from causal_etl.enrich.wording.lists import word_lists
from causal_models.spans import Span

_LISTS = word_lists("asides")
_HEADING = re.compile(rf"\W*(?:{'|'.join(_LISTS['headings'])})\W*", re.IGNORECASE)
_OPENING = re.compile(rf"[^\w©]*(?:{'|'.join(_LISTS['teasers'] + _LISTS['notices'])})", re.IGNORECASE)
_INLINE = re.compile(
    r"[(\[](?:read|see|related|also read|watch)(?: \w+)?:[^)\]\n]*|"
    r"(?<=[.?!”\"] )(?:(?:read (?:more|also|next)|see also|also read|now watch|don['’]t miss):|(?-i:RELATED:)).*",
    re.IGNORECASE,
)
_ENDS_SENTENCE = re.compile(r"(?:\.|[?!…][\"”])[\"'”’)\]]*\s*$")
_LONGEST_HEADLINE = 180
_SHORTEST_UNMARKED_LIST = 3
_LONGEST_LIST = 60


class Asides:
    """Judges the lines of one text. The first is the headline, and always counts."""

    def __init__(self, text: str, *, is_filing: bool = False) -> None:
        self._text, self._is_filing = text, is_filing

    def hold(self, span: Span) -> bool:
        start = self._text.rfind("\n", 0, span.start) + 1
        end = self._text.find("\n", span.start)
        line = self._text[start : end if end >= 0 else None]
        if self._is_disclaimer(line, span.shifted(-start)):
            return True
        if self._is_filing:
            return False
        if ":" in line and any(span.touches(Span(*one.span()).shifted(start)) for one in _INLINE.finditer(line)):
            return True
        return start > 0 and (self._is_teaser(line, span.start - start) or self._is_listed(line, start))

    def _is_disclaimer(self, line: str, span: Span) -> bool:
        """A page that was saved as one long line loses only the words near the disclaimer's own."""
        near = line[max(span.start - 1200, 0) : span.end + 300].lower()
        return any(cue in near and _disclaimer(cue).search(near) for cue in _LISTS["disclaimers"])

    def _is_teaser(self, line: str, offset: int) -> bool:
        """Scrapers glue the next paragraph to a teaser, so only a headline's length of it counts."""
        return bool(_OPENING.match(line)) and (offset < _LONGEST_HEADLINE or line[:7].lower() in ("disclai", "disclos"))

    def _is_listed(self, line: str, start: int) -> bool:
        """Whether the line is one of a run of headlines, under a heading or at the article's foot."""
        if not _is_headline(line):
            return False
        place = self._text.count("\n", 0, start)
        above = self._lines[max(place - _LONGEST_LIST, 1) : place]
        run_above = list(takewhile(lambda one: _is_headline(one) or _HEADING.fullmatch(one), reversed(above)))
        if any(_HEADING.fullmatch(one) for one in run_above):
            return True
        below = self._lines[place + 1 : place + _LONGEST_LIST]
        is_introduced = any(one.endswith(":") for one in run_above)
        follows_prose = len(run_above) < len(above)
        is_long = len(run_above) + 1 + len(below) >= _SHORTEST_UNMARKED_LIST
        return follows_prose and is_long and not is_introduced and all(map(_is_linked_headline, [line, *below]))

    @cached_property
    def _lines(self) -> list[str]:
        return self._text.split("\n")


def _is_headline(line: str) -> bool:
    return len(line) <= _LONGEST_HEADLINE and not _ENDS_SENTENCE.search(line[-8:])


def _is_linked_headline(line: str) -> bool:
    """Bullets and figures mark a summary of the article itself."""
    return _is_headline(line) and not line.startswith(("•", "*", "- ")) and not re.search(r"\d ?(?:%|percent)", line)


@cache
def _disclaimer(cue: str) -> re.Pattern[str]:
    return re.compile("|".join(_LISTS["disclaimers"][cue]))
