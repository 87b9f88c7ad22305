"""The one normalisation that text gets, before any offset is counted in it."""

import re

import ftfy

from causal_etl.readers import subheads
from causal_etl.readers.unwrap import unwrap

_REPAIRS = ftfy.TextFixerConfig(unescape_html=True, uncurl_quotes=False, explain=False)
_NEEDS_REPAIR = re.compile(r"[^\n -~‘’“”–—…•]|&#?\w+;")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\uffff]")
_BLOCK_TAG = re.compile(r"</(p|div|li|h\d|td|script|style)>|<(p|br|div)(\s[^<>]*|/)?>", re.I)
_INLINE_TAG = re.compile(r"</?(a|b|i|u|em|strong|span|font|img|sup|sub)(\s+[\w-]+=[^<>]*)?>|</?(B|I|EM|STRONG)>")


def clean(text: str) -> str:
    """Text as it was meant: no entities, mojibake, ligatures or invisible characters. Layout is left alone."""
    if _NEEDS_REPAIR.search(text):
        lines = text.splitlines()
        text = "\n".join(ftfy.fix_text(line, _REPAIRS) if _NEEDS_REPAIR.search(line) else line for line in lines)
        text = _INVISIBLE.sub("", text)
    return text


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def normalise(text: str) -> str:
    """Plain text or an HTML fragment as clean paragraphs, one to a line."""
    if "<" in text and _BLOCK_TAG.search(text):
        from causal_etl.readers.markup import text_of  # lxml loads only for text that needs it

        return text_of(ftfy.fixes.fix_surrogates(text))
    return subheads.set_apart("\n".join(unwrap(clean(_INLINE_TAG.sub("", text)))))
