"""How company names are compared: "LOWES COMPANIES INC /DE/" and "Lowe's" are one name."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from causal_etl.enrich.entities.vocabulary import LEGAL_FORMS, TRADES, WRAPPERS

_REGISTRY_NOTE = re.compile(r"(?:/[a-z]{0,4}/?| /.*|\\.*)$", re.M)
_SILENT = re.compile(r"['’.\u0300-\u036f]")
_SEPARATOR = re.compile(r"[^\w\n ]")
_FILLERS = frozenset(["the", "and"])
_ENDINGS = LEGAL_FORMS | WRAPPERS
_SHORTER = {"corporation": "corp", "company": "co", "incorporated": "inc", "limited": "ltd"}
_POSSESSIVE = re.compile(r"['’]s?$")


def _all_words(names: Sequence[str]) -> list[list[str]]:
    """Many names at once, since the shipped lists hold too many to take one by one."""
    lines = unicodedata.normalize("NFKD", "\n".join(name.replace("\n", " ") for name in names)).casefold()
    plain = _SILENT.sub("", _REGISTRY_NOTE.sub("", lines).replace(".com", " com"))
    return [line.split() for line in _SEPARATOR.sub(" ", plain).split("\n")][: len(names)]


def telling_words(words: Sequence[str]) -> list[str]:
    end = len(words)
    while end > 1 and words[end - 1] in _ENDINGS:
        end -= 1
    return [word for word in words[:end] if word not in _FILLERS]


@lru_cache(maxsize=50_000)
def written_words(name: str) -> tuple[str, ...]:
    """All of them, in lower case and without marks."""
    return tuple(_all_words([name])[0])


def name_words(name: str) -> list[str]:
    """The words that tell a company from others."""
    return telling_words(written_words(name))


@lru_cache(maxsize=50_000)
def name_key(name: str) -> str:
    return "".join(name_words(name))


def name_keys(names: Sequence[str]) -> list[str]:
    return ["".join(telling_words(words)) for words in _all_words(names)]


@lru_cache(maxsize=50_000)
def full_key(name: str) -> str:
    """With its legal form, which tells Merck KGaA from Merck."""
    return "".join(_SHORTER.get(word, word) for word in written_words(name) if word not in _FILLERS)


def short_key(name: str) -> str:
    """The key of the name that headlines use: "Ford" for Ford Motor Co."""
    words = name_words(name)
    return "".join(words[:-1] if len(words) == 2 and words[-1] in TRADES and len(words[0]) > 3 else words)


def has_legal_form(name: str) -> bool:
    words = written_words(name)
    return len(words) > 1 and words[-1] in LEGAL_FORMS and name[0] != "i"  # not the iPhone SE


def without_possessive(name: str) -> str:
    return _POSSESSIVE.sub("", name)


def may_be_same(written: str, listed: str) -> bool:
    """Whether a name in an article could be the listed one. Exchanges give old tickers to new companies."""
    ours, theirs = name_words(written), name_words(listed)
    if not ours or not theirs:
        return False
    our_key, their_key = "".join(ours), "".join(theirs)
    initials = "".join(word[0] for word in theirs)
    return our_key in their_key or their_key in our_key or our_key == initials or sorted(ours) == sorted(theirs)
