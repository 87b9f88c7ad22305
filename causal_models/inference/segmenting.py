"""Sentences and words of financial text, as spans of that text."""

import re
from collections.abc import Iterator, Sequence

from causal_models.spans import Span

# Three sentences of this length still fit an encoder's 512 positions.
MAX_SENTENCE_WORDS = 165

_WORD = re.compile(r"(?:[A-Z]\.){2,}|\d+(?:[.,]\d+)+\w*|\w+(?:['’&]\w+)*|\S")
_POSSIBLE_END = re.compile(r"""(?P<stop>[.?!…])["'”’)\]]*(?P<gap>\s*)(?=["'“‘(\[$€£•]*\w)|\n\s*""")
_LAST_WORD = re.compile(r"[\w.&]*$")
_NEXT_WORDS = re.compile(r"""["'“‘(\[$€£•]*(?P<first>\w+)(?P<dot>\.?)(?:['’]s)?,?\s*(?P<second>\w?)""")
_INITIALS = re.compile(r"(?:[A-Za-z]{1,2}\.)+[A-Za-z]|[A-Z]")
_LIST_NUMBER = re.compile(r"\s*(?:(?:item|note|part)\s+)?(?:\d{1,2}[a-c]?|[ivx]{1,4})", re.IGNORECASE)
_FIGURE = re.compile(r"\d|\b(?:percent|per cent|[mb]illions?|thousands?|doubl|tripl|hal[fv])", re.IGNORECASE)


def _any_of(names: str) -> frozenset[str]:
    return frozenset(names.split())


_NEVER_LAST = _any_of(
    "Mr Mrs Ms Messrs Dr Prof Sen Sens Rep Reps Gov Gen Lt Col Rev Hon Mt Ft vs v e.g i.e cf approx "
    "incl excl Incl Excl esp viz"
)
_BEFORE_NUMBERS = _any_of("no nos vol fig sec art p pp est rs tk sh avg adj mar sat sun")
_SOMETIMES_LAST = _any_of(
    "inc corp co cos ltd plc llc llp lp pty pte bhd bros jr sr st ave blvd dept univ assn intl mfg etc "
    "jan feb apr jun jul aug sep sept oct nov dec calif fla ariz colo conn mich minn okla tenn wis va ga pa md"
)
_OPENERS = _any_of(
    "The A An This That These Those It Its He She They We I You His Her Their Our There But And So Yet If When While "
    "Although Though Because Since As After Before Despite However Meanwhile Still Also In On At For With By From "
    "Under Over During According Some Many Most Both Each All Other Such What Now Then Due Last Earlier Instead "
    "Additionally Consequently Therefore Overall"
)
# These also occur in names and headlines ("U.S. Sales Fall"), so they open a sentence only before a lower-case word.
_OPENING_NOUNS = _any_of(
    "Shares Sales Revenue Revenues Profit Profits Earnings Net Gross Operating Total Costs Prices Demand Analysts "
    "Investors Stocks Exports Margins Higher Lower Strong Weak Rising Falling Growth Results Officials Traders"
)


def words(text: str) -> list[Span]:
    """The units that models score: words, whole numbers and single marks."""
    return [Span(*match.span()) for match in _WORD.finditer(text)]


def has_figure(text: str) -> bool:
    """What makes an effect quantified."""
    return bool(_FIGURE.search(text))


def sentences(text: str) -> list[Span]:
    """Every sentence in order. Between them lies only white space, and none is too long for a model."""
    found: list[Span] = []
    start = 0
    for match in _POSSIBLE_END.finditer(text):
        if _ends_sentence(text, start, match):
            found.extend(_pieces(text, start, match.end()))
            start = match.end()
    found.extend(_pieces(text, start, len(text)))
    return found


def window(text: str, spans: Sequence[Span], index: int) -> Span:
    """A sentence with its two neighbours: the passage in which quantified links are sought.

    A headline or heading stays apart, since what follows restates it and does not explain it.
    """
    if is_heading(text, spans[index]):
        return spans[index]
    prose = [span for span in spans[max(index - 1, 0) : index + 2] if not is_heading(text, span)]
    return prose[0].joined(prose[-1])


def is_heading(text: str, sentence: Span) -> bool:
    return not sentence.of(text).rstrip("\"'”’)]").endswith((".", "?", "!"))


def _ends_sentence(text: str, start: int, match: re.Match[str]) -> bool:
    if not match["stop"]:
        return not _is_wrapped_line(text, match)
    if "\n" in match["gap"]:
        return not text[match.end()].islower() or match["gap"].count("\n") > 1
    following = _NEXT_WORDS.match(text, match.end())
    if not following or following["first"].islower():
        return False
    first = following["first"]
    opens = not following["dot"] and (first in _OPENERS or (first in _OPENING_NOUNS and following["second"].islower()))
    last_word = _LAST_WORD.search(text, max(start, match.start() - 16), match.start())
    last = last_word[0] if last_word else ""
    if not match["gap"]:
        return opens and len(first) > 1 and len(last) != 1  # paragraphs glued together by a scraper
    if match["stop"] != ".":
        return opens or not (last == "Yahoo" or text[match.end()] == "(")
    if last in _NEVER_LAST or _LIST_NUMBER.fullmatch(text, start, match.start()):
        return False
    if last.lower() in _SOMETIMES_LAST or _INITIALS.fullmatch(last):
        return opens
    return not (last.lower() in _BEFORE_NUMBERS and first[0].isdigit())


def _is_wrapped_line(text: str, line_break: re.Match[str]) -> bool:
    following = text[line_break.end() : line_break.end() + 2]
    return line_break[0].count("\n") == 1 and following[:1].islower() and following.islower()


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    """The sentence without its outer space, cut at its strongest marks if it is too long."""
    sentence = text[start:end]
    start, end = end - len(sentence.lstrip()), start + len(sentence.rstrip())
    if end - start <= MAX_SENTENCE_WORDS:
        if start < end:
            yield Span(start, end)
        return
    units = [match.span() for match in _WORD.finditer(text, start, end)]
    first = 0
    while len(units) - first > MAX_SENTENCE_WORDS:
        choices = range(first + MAX_SENTENCE_WORDS // 2, first + MAX_SENTENCE_WORDS)
        last = max(choices, key=lambda index: (",:•;.".find(text[units[index][0]]), index))
        yield Span(units[first][0], units[last][1])
        first = last + 1
    yield Span(units[first][0], end)
