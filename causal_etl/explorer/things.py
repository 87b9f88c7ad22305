"""Entities and topics, as pages name them and link to them."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

from sqlalchemy import Connection, Row

from causal_etl.analysis.suggestions import Suggestion, describe, suggest
from causal_etl.enrich.names import TOPIC
from causal_etl.tickers import plain_ticker

_LOOKED_THROUGH = 50


def path_of(thing: str) -> str:
    """Of the page for an entity's id, or for `topic:` and a topic."""
    if thing.startswith(TOPIC):
        return "/topics/" + quote(thing.removeprefix(TOPIC), safe="")
    return "/entities/" + quote(thing, safe=":")


def as_cause(thing: str) -> dict[str, Any]:
    """The filter for statements that give it as their cause."""
    return {"topic": thing.removeprefix(TOPIC)} if thing.startswith(TOPIC) else {"cause": thing}


def names_of(
    connection: Connection, things: Iterable[str | None] = (), statements: Iterable[Row[Any]] = ()
) -> dict[str, Suggestion]:
    """By id: these things, and the subjects of these statements."""
    ids = {*things, *(statement.subject for statement in statements)}
    return describe(connection, [thing for thing in ids if thing])


def companies_like(connection: Connection, typed: str) -> list[Suggestion]:
    """The likeliest first. In capitals, a ticker comes before a name."""
    found = suggest(connection, typed, _LOOKED_THROUGH)
    if typed.isupper():
        ticker = plain_ticker(typed)
        found[:0] = [each for each in suggest(connection, ticker, _LOOKED_THROUGH) if each.ticker == ticker]
    return [each for each in dict.fromkeys(found) if each.type == "company"]
