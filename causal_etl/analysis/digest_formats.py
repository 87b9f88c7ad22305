"""A digest as plain text and as HTML."""

import re
import textwrap
from datetime import UTC
from functools import cache
from typing import Any, Literal

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from causal_etl.analysis.digests import Digest, Item, Section
from causal_etl.enrich.topics import load_topics

Format = Literal["text", "html"]

_TEMPLATES = {"text": "digest.txt", "html": "digest.html"}
_WIDTH = 100
_LONGEST_CAUSE = 70  # characters, in a headline


def render(digest: Digest, title: str, output_format: Format) -> str:
    return _environment().get_template(_TEMPLATES[output_format]).render(digest=digest, title=title)


def summary(digest: Digest) -> str:
    new = sum(bool(item.new_topics) for item in digest.items)
    return counted(len(digest.items)) + (f", {new} with a new cause" if new else "")


def counted(number: int, one: str = "story") -> str:
    return f"{number:,} {one if number == 1 else re.sub('ry$', 'rie', one) + 's'}"


def headline(metric: str | None, impact: str | None, cause: str) -> str:
    """As in "share price down: tariffs"."""
    what = None if metric == "other" else metric
    moved = " ".join(
        part.replace("_", " ")
        for part in (what, impact if what not in (None, "action") else None)
        if part and part != "none"
    )
    return f"{moved}: {cause}" if moved else cause


def lead_in(statement: Any) -> str | None:
    """The sentence before the quote, if the quote's "it" or "that" cannot be understood without it."""
    meant = filter(None, (statement.cause_refers_to, statement.effect_refers_to))
    return statement.previous_sentence if any(words not in statement.quote for words in meant) else None


def passage(statement: Any) -> str:
    return " ".join(filter(None, (lead_in(statement), statement.quote)))


def indented(words: str, spaces: int = 4) -> str:
    return textwrap.indent(textwrap.fill(words, _WIDTH - spaces, break_on_hyphens=False), " " * spaces)


def _heading(section: Section) -> str:
    return load_topics().title(section.member.name) if section.member.type == "topic" else section.member.label


def _headline(item: Item, section: Section) -> str:
    """Under a topic, it starts with whom the topic moved."""
    cause = textwrap.shorten(item.cause_refers_to or item.cause, _LONGEST_CAUSE, placeholder="…")
    said = headline(item.metric, item.impact, ", ".join(item.topics) or cause)
    return f"{item.subject_name}, {said}" if section.member.type == "topic" and item.subject_name else said


def _source(item: Item) -> str:
    day = item.published_at.astimezone(UTC).date().isoformat() if item.published_at else None
    return ", ".join(filter(None, [item.title, item.publisher, day]))


def _link(item: Item) -> str | None:
    return item.url if item.url and item.url.lower().startswith(("http://", "https://")) else None


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("causal_etl.analysis"),
        autoescape=select_autoescape(),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(summary=summary, indented=indented, passage=passage)
    environment.filters.update(heading=_heading, headline=_headline, source=_source, link=_link)
    return environment
