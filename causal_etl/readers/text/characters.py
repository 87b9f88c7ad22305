"""Characters as their writer meant them."""

import re

import ftfy

from causal_etl.readers.text.raised import settle

_REPAIRS = ftfy.TextFixerConfig(unescape_html=True, uncurl_quotes=False, explain=False)
_UNUSUAL = re.compile(r"[^\n -~‘’“”–—…•]")
_ENTITY = re.compile(r"&#?\w+;")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u034f\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\uffff]"
)


def clean(text: str) -> str:
    """Text as it was meant: no entities, mojibake, ligatures, footnote marks or invisible characters."""
    if _needs_repair(text):
        lines = text.splitlines()
        text = "\n".join(ftfy.fix_text(line, _REPAIRS) if _needs_repair(line) else line for line in lines)
        text = settle(_INVISIBLE.sub("", text))
    return text


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def _needs_repair(text: str) -> bool:
    return bool(_UNUSUAL.search(text) or _ENTITY.search(text))  # several times faster than one pattern for both
