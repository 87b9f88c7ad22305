"""The earlier words that "it", "this" or "the move" stands for."""

import re

from causal_models.spans import Span

_POINTS_BACK = re.compile(r"this|that|the (?:move|increase|decrease|decline)", re.I)


def antecedent(text: str, span: Span, previous: Span | None) -> Span | None:
    return previous if _POINTS_BACK.fullmatch(text, *span) else None
