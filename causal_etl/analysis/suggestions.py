"""The entity or topic that someone means by what they typed."""

import re
from collections.abc import Collection
from difflib import SequenceMatcher, get_close_matches
from typing import NamedTuple

from sqlalchemy import Connection, text

from causal_etl.enrich.entities.company_store import stored_companies
from causal_etl.enrich.entities.lookup import find_entity
from causal_etl.enrich.names import TOPIC
from causal_etl.enrich.topics import load_topics
from causal_etl.enrich.wording.phrases import plain_words
from causal_etl.errors import UserError

_LONGEST = 200
_LEAST_LIKENESS = 0.8
_LEAST_LETTERS = 3
_LEFT_OUT = re.compile(r"['’.]")  # so that Macys is Macy's
_WORD = re.compile(r"[^\W_]+")

_NAMED = text("SELECT id, type, coalesce(name, ticker, id), ticker FROM causal.names WHERE id = ANY(:ids)")
_STARTING = text("""
    SELECT id, type, coalesce(name, ticker, id), ticker
    FROM (
        SELECT * FROM causal.names
        WHERE strpos(lower(concat(name, ticker)), :initial) > 0
            AND translate(lower(concat_ws(' ', name, ticker)), '''’.', '') ~ ALL(:starts)
        ORDER BY type = 'topic' AND driver IS NULL, NOT starts_with(lower(name), :initial), length(name), id
        LIMIT :candidates
    ) found
    ORDER BY (
        SELECT count(*) FROM (
            SELECT FROM causal.links WHERE subject = id COLLATE "C"
            UNION ALL SELECT FROM causal.links WHERE cause = id COLLATE "C"
            LIMIT :counted
        ) said
    ) DESC, length(name), id
""")


class Suggestion(NamedTuple):
    id: str  # an entity's, or "topic:tariffs"
    type: str
    name: str
    ticker: str | None = None

    @property
    def label(self) -> str:
        return f"{self.name} ({self.ticker})" if self.ticker and self.ticker != self.name else self.name


def suggest(connection: Connection, typed: str, most: int = 8) -> list[Suggestion]:
    """Of what the warehouse names, best first: the very thing, then by the starts of words, then near spellings."""
    exact = _exact(connection, typed)
    known = _stored(connection, [exact.id] if exact else [])
    found = [*known.values(), *_starting(connection, _words(typed))]
    found += _also_called(connection, _words(typed), nearly=False)
    found = found or [*_near(connection, _words(typed)), *_also_called(connection, _words(typed), nearly=True)]
    return list(dict.fromkeys(found))[:most]


def resolve(connection: Connection, typed: str) -> Suggestion:
    """The one thing that is meant, though no statement may name it yet. In doubt, raise `UserError`."""
    if exact := _exact(connection, typed):
        return exact
    words = _words(typed)
    whole = [one for one in _starting(connection, words) if set(words) <= set(_words(one.name))]
    whole = [one for one in whole if one.type != "topic"] or whole
    if len(whole) == 1:
        return whole[0]
    near = ", ".join(f"{one.id} ({one.name})" for one in suggest(connection, typed, 4))
    advice = f"Did you mean {near}?" if near else "Give a name, a ticker, an id, or topic:WORDS."
    raise UserError(f"No one entity or topic is called {typed[:_LONGEST]!r}. {advice}")


def describe(connection: Connection, ids: Collection[str]) -> dict[str, Suggestion]:
    """Every id, in order, whether or not a statement names it."""
    stored = _stored(connection, ids)
    return {id_: stored.get(id_) or _listed(connection, id_) or _bare(id_) for id_ in ids}


def _exact(connection: Connection, typed: str) -> Suggestion | None:
    typed = " ".join(typed.split())
    if not (typed.isprintable() and len(typed) <= _LONGEST and _words(typed)):
        return None
    stored_id = connection.scalar(text("SELECT causal.id_of(:typed)"), {"typed": typed})
    stored = _stored(connection, [stored_id]).get(stored_id)
    if stored_id == typed:
        return stored
    if typed.lower().startswith(TOPIC):
        words = plain_words(typed[len(TOPIC) :])
        return _curated(words) or (_bare(TOPIC + " ".join(words)) if words else None)
    listed = _listed(connection, typed)
    if listed and (in_use := _stored(connection, [listed.id])):
        return in_use[listed.id]
    if stored and stored.type != "topic":
        return stored
    curated = _curated(plain_words(typed), short_forms=True)
    # A ticker may also be a word, and then it takes capitals.
    is_word = curated and listed and listed.ticker == typed.upper() != typed
    return curated if is_word else listed or curated or stored


def _listed(connection: Connection, typed: str) -> Suggestion | None:
    entity = None if typed.startswith(TOPIC) else find_entity(typed, stored_companies(connection))
    return entity and Suggestion(entity.id, entity.type, entity.name or entity.ticker or entity.id, entity.ticker)


def _curated(words: list[str], *, short_forms: bool = False) -> Suggestion | None:
    found = load_topics().find(words, lambda topic: short_forms)
    is_whole = len(found) == 1 and found[0].places[0] == 0 and found[0].places[-1] == len(words) - 1
    return _bare(TOPIC + found[0].name) if is_whole else None


def _bare(id_: str) -> Suggestion:
    kind, _, name = id_.partition(":")
    return Suggestion(id_, kind, name)


def _stored(connection: Connection, ids: Collection[str]) -> dict[str, Suggestion]:
    return {row.id: Suggestion(*row) for row in connection.execute(_NAMED, {"ids": list(ids)})}


def _starting(connection: Connection, words: list[str], candidates: int = 100, counted: int = 300) -> list[Suggestion]:
    """Those with a word that starts with each of these, the most talked of first."""
    if not words:
        return []
    values = {"starts": [rf"\m{word}" for word in words], "initial": words[0][0]}
    rows = connection.execute(_STARTING, values | {"candidates": candidates, "counted": counted})
    return [Suggestion(*row) for row in rows]


def _also_called(connection: Connection, words: list[str], *, nearly: bool) -> list[Suggestion]:
    """Companies by another name or a brand, so that "Faceb" and "Facebok" find Meta Platforms."""
    if len(key := "".join(words)) < _LEAST_LETTERS:
        return []
    ids = stored_companies(connection).familiar_names(key[0] if nearly else key)
    keys = get_close_matches(key, list(ids), cutoff=_LEAST_LIKENESS) if nearly else sorted(ids, key=len)
    stored = _stored(connection, [ids[key] for key in keys])
    return [stored[ids[key]] for key in keys if ids[key] in stored]


def _near(connection: Connection, words: list[str]) -> list[Suggestion]:
    def likeness(one: Suggestion) -> float:
        name = _words(one.name)
        runs = ("".join(name[start : start + len(words) + more]) for start in range(len(name)) for more in (0, 1))
        return max((SequenceMatcher(None, "".join(words), run).ratio() for run in runs), default=0)

    candidates = _starting(connection, [word[:2] for word in words[:1]], candidates=1000, counted=20)
    scored = sorted(((likeness(one), one) for one in candidates), key=lambda pair: -pair[0])
    return [one for score, one in scored if score >= _LEAST_LIKENESS]


def _words(typed: str) -> list[str]:
    return _WORD.findall(_LEFT_OUT.sub("", typed[:_LONGEST].lower().removeprefix(TOPIC)))
