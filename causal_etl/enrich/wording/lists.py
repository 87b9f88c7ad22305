"""Reading the word lists. In any of them, `cut+` stands for every regular form of the verb."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent


@cache
def word_lists(name: str) -> dict[str, Any]:
    """The contents of NAME.toml."""
    return tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def word_set(words: str) -> frozenset[str]:
    return frozenset(form for word in words.split() for form in inflections(word))


def inflections(word: str) -> list[str]:
    """`cut+` gives cut, cuts, cutting and some forms that no text has. Any other word gives itself."""
    if not word.endswith("+"):
        return [word]
    verb = word[:-1]
    if verb.endswith("e"):
        return [verb, f"{verb}s", f"{verb}d", f"{verb[:-1]}ing"]
    if verb.endswith("y") and not verb.endswith(("ay", "ey", "oy", "uy")):
        return [verb, f"{verb[:-1]}ies", f"{verb[:-1]}ied", f"{verb}ing"]
    third_person = f"{verb}es" if verb.endswith(("s", "x", "ch", "sh")) else f"{verb}s"
    return [verb, third_person, *(stem + ending for stem in (verb, verb + verb[-1:]) for ending in ("ed", "ing"))]


def any_of(words: Iterable[str]) -> str:
    """A pattern for one of the words, the longest first. A space in one may also be a hyphen."""
    return "|".join(re.escape(word).replace(r"\ ", "[ -]") for word in sorted(words, key=len, reverse=True))
