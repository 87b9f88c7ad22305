"""Keeps text in other languages away from the models, and gives English the benefit of every doubt."""

import re

from causal_etl.readers.limits import Unreadable

# Common in English and words in no other large language: not "in", "a", "was", "of" or "is".
_ENGLISH = frozenset(
    re.findall(
        r"\w+",
        """the and that with from this have been were which their they would said says its after about than more
        because due it are his her not what how why you your new up down by be to as at for has will""",
    )
) - {"to", "at", "for", "has", "will", "by", "as", "her", "are", "be"}
_WORD = re.compile(r"[^\W\d_]+")
_SAMPLE = 1000
_LEAD = 18.0  # the log-odds by which another language must beat English


def require_english(text: str) -> None:
    middle = max(_SAMPLE, len(text) // 2)
    sample = f"{text[:_SAMPLE]} {text[middle : middle + _SAMPLE]}"
    words = _WORD.findall(sample.lower())
    if sum(word in _ENGLISH for word in words) >= len(words) * 0.08:
        return
    import py3langid  # slow to load, and ordinary English prose never gets this far

    scores = dict(py3langid.rank(" ".join(words)))
    best = max(scores, key=scores.__getitem__)
    if scores[best] - scores["en"] > _LEAD:
        raise Unreadable("not_english", f"The text is not English (it looks like '{best}'). The models read English.")
