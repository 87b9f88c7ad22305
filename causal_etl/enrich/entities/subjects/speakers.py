"""The company or institution that a quoted "we" speaks for."""

import re

from causal_etl.enrich.entities.entity import Entity
from causal_etl.enrich.entities.subjects.article import Article
from causal_etl.enrich.entities.subjects.focus import Focus
from causal_models.spans import Span

_REACH = 600  # characters around the "we" in which its speaker is sought
_EARLIER = 2000  # and before its paragraph, if that names no one
_INTRODUCTION = 70  # and around the speaker's name, in which the job is
_QUOTATION = re.compile('["“”]')
_SPEAKER = re.compile(
    r"\b(?P<before>[A-Z][\w'’-]+),? (?:said|says|told|wrote|added|explained|noted)\b"
    r"|\b(?:said|says|wrote) (?:[A-Z][\w'’.-]+ ){0,6}(?P<after>[A-Z][\w'’-]+)"
)
_COMPANY_SPEAKS = re.compile(r"\b(?:company|bank|group|it) (?:said|says|wrote)")
_COMMENTATOR = re.compile(
    r"analyst|economist|strategist|portfolio|fund manager|investment officer|professor|trader|lawyer|attorney|senator"
    r"|investor|consult|research|judge|union|members",
    re.I,
)
_OFFICER = re.compile(
    r"\bc[efmot]o\b|chief|chair|president|spokes|statement|\bhead\b|founder|director|\bexec|general counsel|\bboss"
    r"|\b[se]?vp\b|general manager|company official",
    re.I,
)


def speaker(article: Article, focus: Focus, position: int) -> Entity | None:
    text = article.text
    start, end = text.rfind("\n", 0, position) + 1, text.find("\n", position)
    paragraph = Span(max(start, position - _REACH), min(len(text) if end < 0 else end, position + _REACH))
    if not _QUOTATION.search(text, *paragraph):
        return focus.tagged  # a press release, if a vendor has tagged it
    if _COMPANY_SPEAKS.search(text, *paragraph):
        return focus.company(position)
    said = list(_SPEAKER.finditer(text, *paragraph)) or list(_SPEAKER.finditer(text, start - _EARLIER, start))[-1:]
    if not said:
        return None
    nearest = min(said, key=lambda match: abs(match.start() - position))
    name = Span(*nearest.span(nearest.lastgroup or 0))
    if named := article.within(name):
        is_a_view = _COMMENTATOR.search(text, name.start - 20, name.end + 20)  # "strategists at Acme wrote"
        return named[0].entity if named[0].entity.type in ("company", "institution") and not is_a_view else None
    first = max(text.find(name.of(text), text.find("\n") + 1), 0)
    return _employer(article, focus, Span(first, first + name.end - name.start))


def _employer(article: Article, focus: Focus, name: Span) -> Entity | None:
    """From the words around a person's first mention: "Acme Chief Executive Ada Brenmark"."""
    text = article.text
    around = Span(max(name.start - _INTRODUCTION, text.rfind("\n", 0, name.start) + 1), name.end + _INTRODUCTION)
    if _COMMENTATOR.search(text, *around) or not _OFFICER.search(text, *around):
        return None
    employers = [found for found in article.within(around) if found.entity.type in ("company", "institution")]
    if employers:
        return min(employers, key=lambda found: abs(found.span.start - name.start)).entity
    works_elsewhere = re.compile(r"\b(?:of|at|for) (?:the )?[A-Z]").search(text, name.end, around.end)
    return None if works_elsewhere else focus.company(name.start)
