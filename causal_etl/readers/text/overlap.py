"""What two texts have in common."""

import re

_WORD = re.compile(r"[^\W_]+")
_MARKUP = re.compile(r"<[^<>]*(>|$)|&#?\w+;")
_SAMPLE = 600


def key_words(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}", text.casefold()))


def is_within(part: str, text: str) -> bool:
    """Whether most pairs of words in the opening of `part` are in `text`, whatever their markup and punctuation."""
    if part[:_SAMPLE] in text:
        return True
    words = _WORD.findall(_MARKUP.sub(" ", part[: 10 * _SAMPLE]).casefold())[:40]
    whole = " ".join(_WORD.findall(text[: 50 * _SAMPLE].casefold()))
    pairs = [" ".join(words[index : index + 2]) for index in range(len(words) - 1)]
    return sum(pair in whole for pair in pairs) >= 0.7 * len(pairs)
