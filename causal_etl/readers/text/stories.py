"""Where a new article starts in a text that has no dateline to show it."""

import re
from itertools import pairwise

from causal_etl.readers.text.digests import MASTHEAD, could_be_story, is_headline
from causal_etl.readers.text.language import ENGLISH
from causal_etl.readers.text.overlap import key_words
from causal_etl.readers.text.paragraphs import is_sentence

_BANNER = re.compile(r"\W*(?:article|story|item) (?:#|no\. )?\d+(?: of \d+)?\W*|==> .+ <==", re.I)
_END = re.compile(r"\(END\)(?: Dow Jones Newswires.*)?|\W*ENDS?\W*|# ?# ?#|-30-|<\|endoftext\|>")
_STAMP = re.compile(r".* ET \(\d\d:\d\d GMT\)")  # below Dow Jones's end mark
_BYLINE = re.compile(r"By [A-Z][\w.'’-]* [A-Z]")
_TEASER = re.compile(r"\S+ \S+: ")  # "Don't miss: ", "Related story: "
_HEAD = 4  # lines: a headline, a byline, a source and a date
_COMPARED = 100  # lines
_MOST_IN_OTHER = 0.1  # of the headlines' key words
_MOST_SHARED = 0.3  # of the shorter text's key words


def between_marks(lines: list[str]) -> list[list[str]]:
    """The pieces under banners such as "=== Article 2 ===", or above end marks such as "(END)"."""
    if _BANNER.fullmatch(lines[0]):
        banners = [index for index, line in enumerate(lines) if _BANNER.fullmatch(line)]
        pieces = [lines[start + 1 : end] for start, end in pairwise([*banners, len(lines)])]
    else:
        ends = [index + 1 for index, line in enumerate(lines) if _END.fullmatch(line)]
        ends = [end + (end < len(lines) and bool(_STAMP.fullmatch(lines[end]))) for end in ends]
        if len(lines) not in ends and "<|endoftext|>" not in lines:  # a release's notes follow its "ENDS"
            return [lines]
        pieces = [lines[start:end] for start, end in pairwise([0, *ends, len(lines)])]
        pieces = [piece[:-1] if piece and _END.fullmatch(piece[-1]) else piece for piece in pieces]
    pieces = list(filter(None, pieces))
    return pieces if len(pieces) > 1 else [lines]


def by_subject(lines: list[str]) -> list[list[str]]:
    """A headline starts an article if it has a byline as the first has, or if it turns to an unrelated subject."""
    first = int(bool(MASTHEAD.fullmatch(lines[0])))
    if not (len(lines) > first + 3 and is_headline(lines[first])):
        return [lines]
    heads = [index for index in range(first + 2, len(lines)) if _is_head(lines, index)]
    if _is_signed(lines, first):
        starts = [first, *(head for head in heads if _is_signed(lines, head))]
    else:
        starts = [first]
        for head, end in pairwise([*heads, len(lines)]):
            if _are_unrelated(lines[starts[-1] : min(head, starts[-1] + _COMPARED)], lines[head:end]):
                starts.append(head)
        if len(starts) - 1 < len(heads) / 2:  # most are subheads, so the rest are too
            return [lines]
    return [lines[start:end] for start, end in pairwise([*starts, len(lines)])] if len(starts) > 1 else [lines]


def _is_head(lines: list[str], index: int) -> bool:
    """Subheads are mostly shorter."""
    line = lines[index]
    if line.count(" ") < 4 or not line[0].isalnum() or not is_headline(line) or line.isupper() != lines[0].isupper():
        return False
    if _TEASER.match(line):
        return False
    is_above_prose = any(map(is_sentence, lines[index + 1 : index + _HEAD + 1]))
    return is_above_prose and could_be_story(line) and any(map(is_sentence, lines[max(0, index - _HEAD) : index]))


def _is_signed(lines: list[str], head: int) -> bool:
    return any(_BYLINE.match(line) and is_headline(line) for line in lines[head + 1 : head + 3])


def _are_unrelated(above: list[str], below: list[str]) -> bool:
    """Each headline tells what its own text does, and little of that is in the other text."""
    one, other = (key_words("\n".join(lines[1:])) for lines in (above, below))
    first, second = _subject(above[0]) & one, _subject(below[0]) & other
    if not first or not second or len(one & other) > 2 + _MOST_SHARED * min(len(one), len(other)):
        return False
    return len(first & other) + len(second & one) <= (len(first) + len(second)) * _MOST_IN_OTHER


def _subject(headline: str) -> set[str]:
    return key_words(headline) - ENGLISH
