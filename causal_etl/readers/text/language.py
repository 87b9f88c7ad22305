"""Keeps text in other languages away from the models, and gives English the benefit of every doubt."""

import re

from causal_etl.readers.limits import Unreadable
from causal_etl.readers.word_lists import lists_beside

ENGLISH, _ENGLISH_LINKS, _FOREIGN, _IN_NAMES = (frozenset(words.split()) for words in lists_beside(__file__).values())
_WORD = re.compile(r"[^\W\d_]+")
_SAMPLE = 1000
_SURELY_ENGLISH = 24  # English words in a sample, which spares most articles the slower count
_HEADLINE_WORDS = 30
_LEAD, _LEAD_WITHOUT_NAMES = 25.0, 12.0  # the log-odds by which another language must beat English


def require_english(text: str) -> None:
    middle = max(_SAMPLE, len(text) // 2)
    sample = f"{text[:_SAMPLE]} {text[middle : middle + _SAMPLE]}"
    if sum(map(ENGLISH.__contains__, sample.split())) > _SURELY_ENGLISH:
        return
    words = _WORD.findall(sample)
    if sum(word.lower() in ENGLISH for word in words) >= len(words) * 0.06:
        return
    # "Société Générale, Crédit Agricole slide" is English: in a headline, only what is not a name counts as evidence.
    common = [word for word in words if not word[0].isupper()]
    is_latin = sum(word[0] < "\u0250" for word in words) > len(words) / 2
    may_be_names = is_latin and (len(words) < _HEADLINE_WORDS or common)
    if len(words) >= 4 and any(word.lower() in _FOREIGN for word in words[1:]):  # Title Case hides no "und"
        may_be_names = may_be_names and bool({word.lower() for word in words} & _ENGLISH_LINKS)
    if may_be_names and len(set(common) - _IN_NAMES) < 2:
        return
    if may_be_names and (len(common) < max(3, len(words) / 3) or _best_guess(common)[1] < _LEAD_WITHOUT_NAMES):
        return
    language, lead = _best_guess(words)
    if lead > _LEAD:
        raise Unreadable("not_english", f"The text is not English (it looks like '{language}').")


def _best_guess(words: list[str]) -> tuple[str, float]:
    import py3langid  # slow to load, and ordinary English prose never gets this far

    scores = dict(py3langid.rank(" ".join(words).lower()))
    best = max(scores, key=scores.__getitem__)
    return best, scores[best] - scores["en"]
