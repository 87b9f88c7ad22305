"""Cuts a passage into the pieces that are a cause, an effect, a signal or none of them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from sqlalchemy import Row

from causal_models.links import Link
from causal_models.spans import Span


def highlight(passage: str, start: int, statements: Sequence[Row[Any]]) -> Iterator[tuple[str, str]]:
    """Each piece with its parts: "cause effect" for the middle of a chain. The passage is at `start` in its text."""
    whole = Span(0, len(passage))
    marks = [
        (part, span.shifted(-start))
        for label in map(Link.from_row, statements)
        for part, span in (("cause", label.cause), ("effect", label.effect), ("signal", label.signal))
        if span
    ]
    cuts = {*whole, *(edge for _, span in marks for edge in span if 0 < edge < whole.end)}
    for piece in map(Span._make, pairwise(sorted(cuts))):
        yield piece.of(passage), " ".join(sorted({part for part, span in marks if span.contains(piece)}))
