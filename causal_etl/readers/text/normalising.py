"""The one normalisation that text gets, before any offset is counted in it."""

import re

import ftfy

from causal_etl.readers.text import subheads
from causal_etl.readers.text.characters import clean
from causal_etl.readers.text.inline_markdown import without_markdown
from causal_etl.readers.text.raised import with_figures_whole
from causal_etl.readers.text.tokenised import close_up
from causal_etl.readers.text.unwrap import unwrap

_BLOCK_TAG = re.compile(r"</(p|div|li|h\d|td|script|style)>|<(p|br|div)(\s[^<>]*|/)?>", re.I)
_INLINE_TAG = re.compile(
    r"(</?(?:a|b|i|u|em|strong|span|font|img|sup|sub|time|abbr|mark|small|cite|del|ins|q|var|wbr|acronym|big"
    r"|tt|kbd|code|nobr|dfn|data|bdi|label|input|strike)(?:\s+[\w-]+=[^<>]*)?/?>"
    r"|</?(?:m:|mml:)?(?:math|m[nio]|m(?:frac|row|su[bp]|text|style|space)|semantics|annotation)(?:\s[^<>]*)?>"
    r"|</?(?:B|I|EM|STRONG|SUP)>)"
)
_NOT_WORDS = re.compile(r"<!--[^<>]*-->|<svg[\s>](?:(?!<svg).){0,20000}?</svg>", re.S)
_BARE_AMPERSAND = re.compile(r"&(?!frasl;|#\d+;)")
_INSTRUMENT_CODE = re.compile(r"<(?=[A-Z0-9]+[a-z]?(?:\.[A-Z]{1,3}|=[A-Z]?)>)")  # Reuters' <AAPL.O> is no tag
_SPOKEN_ONLY = re.compile(r", opens new tab| ?\((?:link )?opens? in (?:a )?new (?:tab|window)\)", re.I)


def normalise(text: str) -> str:
    """Plain text, Markdown or an HTML fragment as clean paragraphs, one to a line."""
    if "<" in text and (_BLOCK_TAG.search(text) or _INLINE_TAG.search(text)):
        from causal_etl.readers.text import markup  # lxml loads only for text that needs it

        text = ftfy.fixes.fix_surrogates(text)
        if _BLOCK_TAG.search(text):
            return subheads.set_apart(markup.text_of(_INSTRUMENT_CODE.sub("&lt;", text)))
        parts = _INLINE_TAG.split(_NOT_WORDS.sub("", text))
        parts[::2] = (_BARE_AMPERSAND.sub("&amp;", part).replace("<", "&lt;") for part in parts[::2])
        text = markup.inline_text_of("".join(parts))
    if " new tab" in text or " new window" in text:
        text = _SPOKEN_ONLY.sub("", text)
    return subheads.set_apart("\n".join(unwrap(close_up(with_figures_whole(clean(without_markdown(text)))))))
