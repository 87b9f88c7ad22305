"""Whether two texts are versions of one article. In doubt they are not, because only a later version hides a text."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise, takewhile
from math import inf
from pathlib import Path
from typing import Literal, NamedTuple, Self

from causal_etl.documents import Document, Filing, Precision

COMPARED_CHARACTERS = 10_000

Timing = Literal["updated", "together", "unknown", "hours", "days", "far"]

_FUNCTION_WORDS = frozenset(Path(__file__).with_name("function_words.txt").read_text(encoding="utf-8").split())
_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_WIRE_MARK = re.compile(r"^(?:[A-Z]{3,}(?: \d+)?-)+")  # "UPDATE 2-", "CORRECTED-"
_MOVES = re.compile(r"fell|rose|slid|sank|(?:fall|rise|slide|sink|drop|slip|gain|jump|climb|surge|tumble)(?:s|p?e?d)?")
_BEFORE_A_REASON = frozenset(("because", "as", "after", "amid", "due"))
_UNITS = frozenset(("percent", "pct", "points", "cents", "thousand", "million", "billion", "trillion", "mln", "bln"))
_SHORT_WORDS = 25
_HEADLINE_WORDS = 12
_LEADING_WORDS = 4


class _Bar(NamedTuple):
    """The least likeness of short and of long texts, and how many figures may differ before it is a template."""

    short: float
    long: float
    figures: float


# The further apart they were published, the more alike they must be.
_UNDER_A_LASTING_ID: dict[Timing, _Bar] = {
    "updated": _Bar(0.3, 0.15, inf),
    "together": _Bar(0.5, 0.35, inf),
    "unknown": _Bar(0.5, 0.35, 3),
    "hours": _Bar(0.85, 0.35, inf),
    "days": _Bar(0.85, 0.6, 1),
    "far": _Bar(inf, 0.8, 0),
}
_UNDER_A_REUSED_ID: dict[Timing, _Bar] = {
    "updated": _Bar(0.5, 0.35, inf),
    "together": _Bar(0.5, 0.5, inf),
    "unknown": _Bar(0.6, 0.5, 1),
    "hours": _Bar(inf, 0.6, 1),
    "days": _Bar(inf, 0.8, 0),
    "far": _Bar(inf, 0.8, 0),
}


@dataclass(frozen=True, kw_only=True)
class Version:
    text: str
    title: str | None = None
    published_at: datetime | None = None
    published_precision: Precision | None = None
    updated_at: datetime | None = None
    cik: int | None = None
    period: str | None = None

    @classmethod
    def of(cls, document: Document) -> Self:
        filing = document.filing or Filing()
        return cls(
            text=document.text[:COMPARED_CHARACTERS],
            title=document.title,
            published_at=document.published_at,
            published_precision=document.published_precision,
            updated_at=document.updated_at,
            cik=filing.cik,
            period=filing.period,
        )

    @cached_property
    def tokens(self) -> list[str]:
        return _TOKEN.findall(_WIRE_MARK.sub("", self.text).casefold())

    @cached_property
    def words(self) -> list[str]:
        """Those that say what it is about."""
        return [token for token in self.tokens if token not in _FUNCTION_WORDS and not token[0].isdigit()]

    @cached_property
    def figures(self) -> set[str]:
        return {token for token in self.tokens if token[0].isdigit()}

    @cached_property
    def leading_names(self) -> set[str]:
        """The capitalised words that open the headline and the first paragraph."""
        names = set()
        for line in _WIRE_MARK.sub("", self.text).split("\n", 2)[:2]:
            words = [word for word in _TOKEN.findall(line[:200]) if word.casefold() not in _FUNCTION_WORDS]
            is_title_case = not any(word.islower() for word in words)
            names |= {word.casefold() for word in words[: 1 if is_title_case else _LEADING_WORDS] if word[0].isupper()}
        return names

    @cached_property
    def mover(self) -> list[str]:
        """The words before an early verb of movement: "US wheat", in "US wheat fell"."""
        verbs = (place for place, word in enumerate(self.words[: _LEADING_WORDS + 1]) if _MOVES.fullmatch(word))
        return self.words[: next(verbs, 0)]

    @cached_property
    def claim(self) -> list[str]:
        """What a lone headline says has happened, without its figures and its reason. Other texts have none."""
        if "\n" in self.text or len(self.words) > _HEADLINE_WORDS:
            return []
        opening = (*self.tokens[:1], *takewhile(lambda token: token not in _BEFORE_A_REASON, self.tokens[1:]))
        return [token for token in opening if not token[0].isdigit() and token not in _UNITS]

    @property
    def is_short(self) -> bool:
        return len(self.words) < _SHORT_WORDS


def timing(first: Version, second: Version) -> Timing:
    is_updated = first.updated_at != second.updated_at
    if first.published_at is None or second.published_at is None:
        return "together" if is_updated else "unknown"
    gap = abs(first.published_at - second.published_at)
    if "day" in (first.published_precision, second.published_precision):
        gap = abs(first.published_at.astimezone(UTC).date() - second.published_at.astimezone(UTC).date())
    if not gap:
        return "updated" if is_updated else "together"
    return "hours" if gap <= timedelta(hours=12) else "days" if gap <= timedelta(days=7) else "far"


def likeness(first: Version, second: Version) -> float:
    """From 0 to 1: the words that short texts share in order, or the pairs of words that long ones share."""
    fewer, more = sorted((first.words, second.words), key=lambda words: (len(words), words))
    if len(fewer) < _SHORT_WORDS:
        more = more[: 2 * len(fewer) + 2]
        return SequenceMatcher(None, fewer, more, autojunk=False).ratio()
    ours, theirs = set(pairwise(fewer)), set(pairwise(more))
    return len(ours & theirs) / min(len(ours), len(theirs))


def same_article(first: Version, second: Version, *, lasting_id: bool) -> bool:
    """For two texts that came under one id. Row ids and file names are reused more freely than a `lasting_id`."""
    if _are_other_filings(first, second):
        return False
    when = timing(first, second)
    if when in ("updated", "together", "unknown") and (is_cut(first, second) or is_cut(second, first)):
        return True
    if lasting_id and first.title and first.title == second.title and _is_settled_by_headline(first, second, when):
        return True
    if not (lasting_id and when == "updated") and _have_other_subjects(first, second, lasting_id=lasting_id):
        return False
    bar = (_UNDER_A_LASTING_ID if lasting_id else _UNDER_A_REUSED_ID)[when]
    swapped = _swapped_figures(first, second)
    if swapped > bar.figures and 3 * swapped > min(len(first.figures), len(second.figures)):
        return False
    return likeness(first, second) >= (bar.short if first.is_short or second.is_short else bar.long)


def is_cut(part: Version, whole: Version) -> bool:
    """Whether one is the opening of the other, as a teaser or a half-written row is."""
    opening = part.text.rstrip("….\ufffd")
    return len(part.text) < len(whole.text) and whole.text.replace("\n", " ").startswith(opening.replace("\n", " "))


def is_correction(old: Version, new: Version, *, in_place: bool) -> bool:
    """For two rows with no id between them. One that took the other's place among unchanged rows may differ more."""
    if _are_other_filings(old, new) or _have_other_subjects(old, new, lasting_id=False):
        return False
    if _swapped_figures(old, new) > 1 + len(old.figures) // 3 + in_place:
        return False
    if not (old.is_short or new.is_short):
        return likeness(old, new) >= (0.6 if in_place else 0.8)
    changes = SequenceMatcher(None, old.tokens, new.tokens, autojunk=False).get_opcodes()
    # A set, since a headline and its body may be put right in the same way.
    edits = {(*old.tokens[a:b], "", *new.tokens[c:d]) for kind, a, b, c, d in changes if kind != "equal"}
    is_small = len(edits) <= 1 + len(old.tokens) // 15 and sum(len(edit) - 1 for edit in edits) <= 3 * len(edits)
    return likeness(old, new) >= 0.6 and (is_small or in_place)


def _are_other_filings(first: Version, second: Version) -> bool:
    facts = ((first.cik, second.cik), (first.period, second.period))
    return any(ours and theirs and ours != theirs for ours, theirs in facts)


def _is_settled_by_headline(first: Version, second: Version, when: Timing) -> bool:
    """A standing headline, such as "Market wrap", proves nothing unless the time or the length agrees with it."""
    shorter, longer = sorted((len(first.text), len(second.text)))
    is_teaser = when in ("together", "unknown", "hours") and 2 * shorter < longer
    at_one_moment = first.published_precision == "time" and first.published_at == second.published_at
    return when == "updated" or is_teaser or at_one_moment


def _have_other_subjects(first: Version, second: Version, *, lasting_id: bool) -> bool:
    def only_in(ours: Version, theirs: Version) -> set[str]:
        return {*ours.words[:1], *ours.leading_names, *(() if lasting_id else ours.mover)}.difference(theirs.tokens)

    if _swap_a_word(first.claim, second.claim):
        return True
    ours, theirs = only_in(first, second), only_in(second, first)
    return bool(ours and theirs) and not any(_is_misspelt(one, other) for one in ours for other in theirs)


def _swap_a_word(first: list[str], second: list[str]) -> bool:
    """Whether two claims are alike but for who or what they are about, which may take two words to say."""
    first, second = sorted((first, second))  # the matcher is not symmetric
    changes = SequenceMatcher(None, first, second, autojunk=False).get_opcodes()
    edits = [(first[a:b], second[c:d]) for kind, a, b, c, d in changes if kind != "equal"]
    if len(edits) != 1 or not all(0 < len(side) <= 2 for side in edits[0]):
        return False
    ours, theirs = edits[0]
    is_reworded = _FUNCTION_WORDS.issuperset(ours + theirs) or any(map(_MOVES.fullmatch, ours + theirs))
    return not is_reworded and not _is_misspelt(" ".join(ours), " ".join(theirs))


def _is_misspelt(first: str, second: str) -> bool:
    """Whether two neighbouring letters are swapped, or one is left out."""
    shorter, longer = sorted((first, second), key=len)
    slips = (
        longer[:at] + rest
        for at in range(1, len(longer))
        for rest in (longer[at + 1 :], longer[at + 1 : at + 2] + longer[at] + longer[at + 2 :])
    )
    return len(longer) > 3 and shorter in slips


def _swapped_figures(first: Version, second: Version) -> int:
    return min(len(first.figures - second.figures), len(second.figures - first.figures))
