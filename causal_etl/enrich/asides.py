"""The parts of a body that are not the article: teasers, lists of links and disclaimers."""

import re
from functools import cache, cached_property
from itertools import takewhile

from causal_etl.enrich.wording.lists import word_lists
from causal_models.spans import Span

_LISTS = word_lists("asides")
_HEADING = re.compile(rf"\W*(?:{'|'.join(_LISTS['headings'])})\W*", re.IGNORECASE)
_TEASER, _NOTICE = (re.compile(rf"[^\w©]*(?:{'|'.join(_LISTS[name])})", re.I) for name in ("teasers", "notices"))
_INLINE = re.compile(
    r"[(\[](?:read|see|related|also read|watch)(?: \w+)?:[^)\]\n]*|"
    r"(?<=[.?!”\"] )(?:(?:read (?:more|also|next)|see also|also read|now watch|don['’]t miss):|(?-i:RELATED:)).{0,180}",
    re.IGNORECASE,
)
_ENDS_SENTENCE = re.compile(r"(?:\.|[?!…][\"”])[\"'”’)\]]*\s*$")
# A page that was saved as one long line loses only the words near a disclaimer's own.
_REACH_BEFORE, _REACH_AFTER = 1500, 300
_LONGEST_HEADLINE = 180
_SHORTEST_UNMARKED_LIST = 3
_LONGEST_LIST = 60


class Asides:
    """Judges the lines of one text. The first is the headline, and always counts."""

    def __init__(self, text: str, *, is_filing: bool = False) -> None:
        self._text, self._is_filing = text, is_filing

    def hold(self, span: Span) -> bool:
        earliest, latest = max(span.start - _REACH_BEFORE, 0), span.end + _REACH_AFTER
        start = self._text.rfind("\n", earliest, span.start) + 1
        line = self._text[start or earliest : latest].partition("\n")[0]
        if _is_disclaimer(line.lower()):
            return True
        if self._is_filing:
            return False
        inline = _INLINE.finditer(line) if ":" in line else ()
        if any(span.touches(Span(*one.span()).shifted(start or earliest)) for one in inline):
            return True
        return start > 0 and (self._is_teaser(line, span.start - start) or self._is_listed(line, start))

    def _is_teaser(self, line: str, offset: int) -> bool:
        """Scrapers glue the next paragraph to a teaser, so only a headline's length of it counts."""
        return bool(_NOTICE.match(line) or (offset < _LONGEST_HEADLINE and _TEASER.match(line)))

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
    return len(line) <= _LONGEST_HEADLINE and not line[:2].islower() and not _ENDS_SENTENCE.search(line[-8:])


def _is_linked_headline(line: str) -> bool:
    """Bullets and figures mark a summary of the article itself."""
    return _is_headline(line) and not line.startswith(("•", "*", "- ")) and not re.search(r"\d ?(?:%|percent)", line)


def _is_disclaimer(line: str) -> bool:
    return any(cue in line and _disclaimer(cue).search(line) for cue in _LISTS["disclaimers"])


@cache
def _disclaimer(cue: str) -> re.Pattern[str]:
    return re.compile("|".join(_LISTS["disclaimers"][cue]))
