"""Keeps text in other languages away from the models, and gives English the benefit of every doubt."""

import re

from causal_etl.readers.limits import Unreadable

# Common in English and rare in every other large language, which rules out "in", "a", "was", "of" and "is".
_ENGLISH = re.compile(
    r"the|and|that|with|from|this|have|been|were|which|their|they|would|said|says|its|it|after|about|than|more|because"
    r"|due|his|not|what|how|why|you|your|new|up|down"
)
_WORD = re.compile(r"[^\W\d_]+")
_SAMPLE = 1000
_HEADLINE_WORDS = 30
_LEAD, _LEAD_WITHOUT_NAMES = 25.0, 12.0  # the log-odds by which another language must beat English


def require_english(text: str) -> None:
    middle = max(_SAMPLE, len(text) // 2)
    words = _WORD.findall(f"{text[:_SAMPLE]} {text[middle : middle + _SAMPLE]}")
    if sum(bool(_ENGLISH.fullmatch(word.lower())) for word in words) >= len(words) * 0.06:
        return
    # "Société Générale, Crédit Agricole slide" is English: in a headline, only what is not a name counts as evidence.
    common = [word for word in words if not word[0].isupper()]
    is_latin = sum(word[0] < "\u0250" for word in words) > len(words) / 2
    may_be_names = is_latin and (len(words) < _HEADLINE_WORDS or common)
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
