"""Text whose punctuation was set apart by a tokeniser, as in GDELT's titles: "fell 4 . 5 % to $1 , 200"."""

import re

_TELLTALE = re.compile(r" [.,] (?:(?<=\d . )\d|(?<= \. )(?:[a-z]|[A-Z] \.))")
_ATTACHED = re.compile(r"\w[.,] ")
_DECIMAL = re.compile(r"(?<=\d)(?<!\b(?:19|20)\d\d) \. (?=\d)")
_JOINS = [
    (re.compile(r"(?<=\d)(?<!\d{4}) , (?=\d{3}(?!\d))"), ","),
    (re.compile(r"(?<=\b[A-Z]) \. (?=[A-Z] \.)| \. (?=(?:com|org|net)\b)"), "."),
    (re.compile(r" (?=[.,:;?!%)](?: |$))|(?<=[($]) ", re.M), ""),
]


def close_up(text: str) -> str:
    if not (" . " in text or " , " in text) or not _TELLTALE.search(text) or _ATTACHED.search(text):
        return text
    if not re.search(r"\d[.,]\d", text):  # a tokeniser that keeps numbers whole has split sentences here
        text = _DECIMAL.sub(".", text)
    for gap, closed in _JOINS:
        text = gap.sub(closed, text)
    return text
