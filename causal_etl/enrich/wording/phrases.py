"""Finding many short phrases at once, whatever their case, number and punctuation.

A spelling is a row of words. `a|b` is either word, `cut+` is any form of the verb, `$up` is any word of that class in
classes.toml, and `..` is a gap of a few words.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from causal_etl.enrich.wording.lists import inflections, word_lists

_GAP = ".."
_LONGEST_GAP = 4
_WORD = re.compile(r"[^\W_]+(?:&\w+)*")
_IGNORED = re.compile(r"['’]s\b|(?<=\b[a-z])\.(?=[a-z]\b)")  # so that "U.S." is "us"
_PLURAL_IN_ES = re.compile(r"(?:ss|x|ch|sh|[lnrp]us)es$")

Step = frozenset[str] | None  # the words that may come next, or a gap


class Found(NamedTuple):
    name: str
    places: tuple[int, ...]  # of the words that matched, without those in gaps


def plain_words(text: str) -> list[str]:
    """The text as phrases see it."""
    return [singular(word) for word in _WORD.findall(_IGNORED.sub("", text.casefold()))]


@lru_cache(maxsize=50_000)
def singular(word: str) -> str:
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")) or word in _class("$unchanging"):
        return word
    if word == "crises":
        return "crisis"
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if _PLURAL_IN_ES.search(word) else word[:-1]


class Phrases:
    """Named spellings. Where two claim a word, the one with more words wins, and then the one that was given first."""

    def __init__(self, spellings: Iterable[tuple[str, str]]) -> None:
        self._by_first_word: dict[str, list[tuple[int, str, list[Step]]]] = defaultdict(list)
        for rank, (name, spelling) in enumerate(spellings):
            first, *rest = (step for part in spelling.split() for step in _steps(part))
            for word in first or ():
                self._by_first_word[word].append((rank, name, rest))

    def find(self, words: Sequence[str], is_wanted: Callable[[str], bool] = bool) -> list[Found]:
        """In the order of the text."""
        candidates = [
            (-len(places), places[-1] - place, rank, Found(name, places))
            for place, word in enumerate(words)
            for rank, name, steps in self._by_first_word.get(word, ())
            if (places := _follow(steps, words, (place,))) and is_wanted(name)
        ]
        found: list[Found] = []
        taken: set[int] = set()
        for *_, candidate in sorted(candidates):
            if taken.isdisjoint(_own_places(candidate.places, words)):
                found.append(candidate)
                taken.update(candidate.places)
        return sorted(found, key=lambda one: one.places)

    def first(self, text: str) -> str | None:
        return next((one.name for one in self.find(plain_words(text))), None)


def named_phrases(table: dict[str, list[str]]) -> Phrases:
    return Phrases((name, spelling) for name, spellings in table.items() for spelling in spellings)


def _own_places(places: tuple[int, ...], words: Sequence[str]) -> tuple[int, ...]:
    """The items of "labour and freight costs" share their last word."""
    is_item = len(places) == 2 and "and" in words[places[0] + 1 : places[0] + 3] and places[1] > places[0] + 2
    return places[:1] if is_item and words[places[0]] not in _forms("$up") + _forms("$down") else places


def _follow(steps: Sequence[Step], words: Sequence[str], places: tuple[int, ...]) -> tuple[int, ...] | None:
    reach = 1
    for step in steps:
        if step is None:
            reach += _LONGEST_GAP
            continue
        for place in range(places[-1] + 1, min(places[-1] + 1 + reach, len(words))):
            if words[place] in step:
                break
            if words[place] in _class("$breaks"):
                return None
        else:
            return None
        places, reach = (*places, place), 1
    return places


@cache
def _steps(part: str) -> tuple[Step, ...]:
    if part == _GAP:
        return (None,)
    if re.search(r"[|+]|^\$", part):
        return (frozenset(word for choice in part.casefold().split("|") for word in _forms(choice)),)
    return tuple(frozenset([word]) for word in plain_words(part))


@cache
def _forms(choice: str) -> tuple[str, ...]:
    if choice.startswith("$"):
        return tuple(form for word in _class(choice) for form in _forms(word))
    return tuple(map(singular, inflections(choice)))


@cache
def _class(name: str) -> frozenset[str]:
    return frozenset(word_lists("classes").get(name[1:], "").split())
