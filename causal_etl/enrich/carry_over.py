"""Carrying analysts' verdicts over to a text that replaces the one they read, when its sentences differ a little."""

import json
import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

from sqlalchemy import Connection, Row, text

from causal_etl.warehouse.identity.edits import Replacement
from causal_models.inference.segmenting import sentences
from causal_models.spans import Span

_LEAST_LIKENESS = 0.6  # of a sentence to its new form, over words
_MOST_SENTENCES = 4  # that one may have been parted into
_SPANS = ("cause", "effect", "signal")

_TOKEN = re.compile(r"\d+|[^\W\d]+|\S")
_TERM = re.compile(r"\d+|[^\W\d]+")
_ADDRESS = re.compile(r"https?://[^\s)]+")  # a link's, which a worse reader left in the sentence
_WORD = re.compile(r"[^\W\d]+")

_VERDICTS = text("""
    SELECT f.*, new_id, reread, new.identity = old.identity AS is_revision
    FROM unnest(CAST(:old AS bigint[]), CAST(:new AS bigint[]), CAST(:reread AS boolean[]))
        AS pair (old_id, new_id, reread)
    JOIN causal.documents old ON old.document_id = old_id
    JOIN causal.documents new ON new.document_id = new_id
    JOIN causal.documents revision ON revision.identity = old.identity
    JOIN causal.feedback f ON f.document_id = revision.document_id
    WHERE strpos(old.text, f.sentence) > 0 AND NOT EXISTS (
        SELECT FROM causal.feedback carried WHERE carried.action_id = f.action_id AND carried.document_id = new_id
    )
    ORDER BY new_id, feedback_id
""")
_TEXT = text("SELECT text FROM causal.documents WHERE document_id = :id")
# With the same action, so that withdrawing either withdraws both.
_COPY = text("""
    INSERT INTO causal.feedback (action_id, verdict, author, created_at, document_id, sentence, judged, label, spared)
    SELECT action_id, verdict, author, created_at, :document_id, :sentence, :judged, :label, :spared
    FROM causal.feedback WHERE feedback_id = :feedback_id
""")


def carry_over(connection: Connection, replacements: Sequence[Replacement]) -> None:
    """Copy each verdict whose sentence has changed. One on a sentence that still stands applies as it is."""
    if not replacements:
        return
    pairs = dict(zip(Replacement._fields, map(list, zip(*replacements, strict=True)), strict=True))
    document_id, content, bounds = None, "", []
    for verdict in connection.execute(_VERDICTS, pairs).all():
        if verdict.new_id != document_id:
            document_id = verdict.new_id
            content = connection.execute(_TEXT, {"id": document_id}).scalar_one()
            bounds = list(sentences(content))
        for moved in _moved(verdict, content, bounds):
            connection.execute(_COPY, moved | {"document_id": document_id, "feedback_id": verdict.feedback_id})


def _moved(verdict: Row[Any], content: str, bounds: list[Span]) -> Iterator[dict[str, Any]]:
    run = _likest_run(verdict.sentence, content, bounds)
    if not run:
        return
    whole = run[0].joined(run[-1])
    if whole.of(content) == verdict.sentence and verdict.is_revision:
        return
    alignment = _Alignment(verdict.sentence, content, whole)
    if verdict.verdict == "reviewed":
        if verdict.reread or alignment.keeps_words(Span(0, len(verdict.sentence))):
            yield from ({"sentence": each.of(content), "judged": None, "label": None, "spared": "[]"} for each in run)
        return
    label = verdict.label or {}
    meant = [Span(*span) for span in (*(verdict.judged or ()), *(label.get(name) for name in _SPANS[:2])) if span]
    found = [span for span in map(alignment.find, meant) if span]
    # An editor who changes the words has changed what was judged. A reader has not.
    if len(found) < len(meant) or not (verdict.reread or all(map(alignment.keeps_words, meant))):
        return
    extent = Span(min(span.start for span in found), max(span.end for span in found))
    if signal := label.get("signal") and alignment.find(Span(*label["signal"])):
        extent = extent.joined(signal)
    held = [sentence for sentence in run if sentence.touches(extent)]
    quote = held[0].joined(held[-1])

    def in_quote(span: list[int] | None) -> Span | None:
        moved = alignment.find(Span(*span)) if span else None
        return moved and moved.shifted(-quote.start)

    spared = [pair for pair in ([in_quote(span) for span in pair] for pair in verdict.spared or ()) if all(pair)]
    yield {
        "sentence": quote.of(content),
        "judged": verdict.judged and json.dumps([in_quote(span) for span in verdict.judged]),
        "label": json.dumps(label | {name: in_quote(label.get(name)) for name in _SPANS}) if label else None,
        "spared": json.dumps(spared),
    }


def _likest_run(old: str, content: str, bounds: list[Span]) -> list[Span]:
    """The neighbouring sentences of `content` that are most like the old one, if any are like it."""
    tokens = _TERM.findall(_ADDRESS.sub(" ", old))
    known = set(tokens)

    def shared(index: int) -> float:
        own = set(_TERM.findall(bounds[index].of(content)))
        return len(own & known) / (len(own | known) or 1)

    def likeness(run: list[Span]) -> float:
        return SequenceMatcher(None, tokens, _TERM.findall(content, run[0].start, run[-1].end), autojunk=False).ratio()

    if not bounds:
        return []
    best = max(range(len(bounds)), key=shared)
    starts = range(max(0, best - _MOST_SENTENCES + 1), best + 1)
    run = max(
        (bounds[start:end] for start in starts for end in range(best + 1, start + _MOST_SENTENCES + 1)), key=likeness
    )
    return run if likeness(run) >= _LEAST_LIKENESS else []


class _Alignment:
    """Where the words of an old sentence are in a stretch of a new text."""

    def __init__(self, old: str, content: str, within: Span) -> None:
        self._old, self._content = old, content
        before, after = list(_TOKEN.finditer(old)), list(_TOKEN.finditer(content, *within))
        matcher = SequenceMatcher(None, [token[0] for token in before], [token[0] for token in after], autojunk=False)
        self._places: list[tuple[Span, Span]] = []
        for _, a, b, c, d in matcher.get_opcodes():
            if b - a == d - c:
                self._places += [
                    (Span(*x.span()), Span(*y.span())) for x, y in zip(before[a:b], after[c:d], strict=True)
                ]
            elif a < b and c < d:
                self._places.append(
                    (Span(before[a].start(), before[b - 1].end()), Span(after[c].start(), after[d - 1].end()))
                )

    def find(self, span: Span) -> Span | None:
        found = [new for old, new in self._places if old.touches(span)]
        return found[0].joined(found[-1]) if found else None

    def keeps_words(self, span: Span) -> bool:
        """Whether no more than its figures and punctuation changed."""
        found = self.find(span)
        return found is not None and _WORD.findall(span.of(self._old)) == _WORD.findall(found.of(self._content))
