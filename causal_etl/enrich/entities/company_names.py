"""How company names are compared: "LOWES COMPANIES INC /DE/" and "Lowe's" are one name."""

import re
import unicodedata

from causal_etl.enrich.entities.vocabulary import LEGAL_FORMS, TRADES, WRAPPERS

_REGISTRY_NOTE = re.compile(r"\s*[/\\].*")
_POSSESSIVE = re.compile(r"['’]s?$")


def name_words(name: str) -> list[str]:
    """The words that tell a company from others, in lower case."""
    plain = unicodedata.normalize("NFKD", _REGISTRY_NOTE.sub("", name)).casefold().replace(".com", " com")
    words = re.findall(r"[^\W_]+", re.sub(r"['’.\u0300-\u036f]", "", plain))
    while len(words) > 1 and words[-1] in LEGAL_FORMS | WRAPPERS:
        words.pop()
    return [word for word in words if word not in ("the", "and")]


def name_key(name: str) -> str:
    return "".join(name_words(name))


def short_key(name: str) -> str:
    """The key of the name that headlines use: "Ford" for Ford Motor Co."""
    words = name_words(name)
    return "".join(words[:-1] if len(words) == 2 and words[-1] in TRADES and len(words[0]) > 3 else words)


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
