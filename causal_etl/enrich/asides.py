"""The parts of a body that are not the article: teasers, lists of links and disclaimers."""

import re

from causal_models.spans import Span

_TEASER = re.compile(r"^(?:read more|related|see also|don't miss):.*", re.I | re.M)


def find_asides(text: str) -> list[Span]:
    return [Span(*match.span()) for match in _TEASER.finditer(text)]
