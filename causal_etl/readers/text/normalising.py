"""The one normalisation that text gets, before any offset is counted in it."""

import re

import ftfy

from causal_etl.readers.text import subheads
from causal_etl.readers.text.characters import clean
from causal_etl.readers.text.unwrap import unwrap

_BLOCK_TAG = re.compile(r"</(p|div|li|h\d|td|script|style)>|<(p|br|div)(\s[^<>]*|/)?>", re.I)
_INLINE_TAG = re.compile(r"</?(a|b|i|u|em|strong|span|font|img|sup|sub)(\s+[\w-]+=[^<>]*)?>|</?(B|I|EM|STRONG)>")


def normalise(text: str) -> str:
    """Plain text or an HTML fragment as clean paragraphs, one to a line."""
    if "<" in text and _BLOCK_TAG.search(text):
        from causal_etl.readers.text.markup import text_of  # lxml loads only for text that needs it

        return text_of(ftfy.fixes.fix_surrogates(text))
    return subheads.set_apart("\n".join(unwrap(clean(_INLINE_TAG.sub("", text)))))
