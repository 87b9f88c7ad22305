"""Transcripts in JSON and tables: a record with a list of turns, or a record for each turn."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from io import StringIO
from typing import Any, NamedTuple

from causal_etl.documents import Document, Section
from causal_etl.readers.calls.cover import described
from causal_etl.readers.calls.speakers import LISTS, is_job_title
from causal_etl.readers.calls.transcript import as_call, opening, part_named
from causal_etl.readers.options import ReadOptions
from causal_etl.readers.text import normalise, one_line

_FIELDS: dict[str, list[str]] = {role: names.split() for role, names in LISTS["fields"].items()}
_HOLDS_TURNS = re.compile(r"transcript|speakers|turns|dialogue|remarks|questions|q_?(and)?_?a\b", re.I)
_EVENT = re.compile(r"^(event|call|metadata)\.")
_COMPANY = re.compile(r"(\w+\.)?company([ _.]?name)?", re.I)


class Turn(NamedTuple):
    speaker: str
    speech: str
    part: str


def turns_in(fields: Mapping[str, Any]) -> dict[str, list[Turn]]:
    """The fields that are lists of turns, and not an article's quotations."""
    lists = ((name, value) for name, value in fields.items() if isinstance(value, list) and value)
    found = {name: _turns(name, items) for name, items in lists if isinstance(items[0], dict)}
    if not (size := sum(len(turn.speaker) + len(turn.speech) + 20 for turns in found.values() for turn in turns)):
        return {}
    is_excerpt = any(isinstance(value, str) and len(value) > max(1.2 * size, 150) for value in fields.values())
    return {} if is_excerpt else {name: turns for name, turns in found.items() if turns and "quot" not in name.lower()}


def with_speech(fields: Mapping[str, Any]) -> Mapping[str, Any]:
    """The record with what was said as its body, in place of its lists of turns."""
    if not (found := turns_in(fields)):
        is_job = _speaker_of(fields) and is_job_title(str(fields.get("title")))
        return {name: value for name, value in fields.items() if name != "title"} if is_job else fields
    speech = "\n\n".join(turn.speech for turns in found.values() for turn in turns)
    own = {name: value for name, value in fields.items() if name not in found}
    return {_of_the_call(name): value for name, value in own.items()} | {"body": speech}


def _of_the_call(name: str) -> str:
    """In a transcript, the event is the document."""
    return re.sub(r"(?i)^(event|start)(?=_?(date|time))", "call", _EVENT.sub("", name))


def with_speakers(document: Document, fields: Mapping[str, Any], options: ReadOptions) -> Document:
    """`fields` are the record's own, and `document` was made from them by way of `with_speech`."""
    names = (value for name, value in fields.items() if _COMPANY.fullmatch(name) and isinstance(value, str))
    company = one_line(next(names, ""))[:200]
    if found := turns_in(fields):
        document = _spoken(document, found, _people(fields))
    elif speaker := _speaker_of(fields):
        document = replace(document, sections=(Section(start=0, name=None, heading=one_line(speaker)[:200]),))
    else:
        return as_call(document, options, company) if company else document
    return described(document, document.title or "", options, company)


def _people(fields: Mapping[str, Any]) -> dict[str, str]:
    """Speakers' names by their numbers, where the turns give only those."""
    listed = (
        value for name, value in fields.items() if isinstance(value, list) and re.search("speaker|particip", name)
    )
    people = (person for each in listed for person in each if isinstance(person, dict))
    return {
        _words(person[key]): name
        for person in people
        for key in ("id", "speaker", "speaker_id")
        if key in person and (name := _words(person.get("name") or person.get("speaker_data")))
    }


def _spoken(document: Document, lists: dict[str, list[Turn]], people: dict[str, str]) -> Document:
    text, sections, part = StringIO(), [], None
    text.write(document.title or "")
    for name, turns in lists.items():
        part = part_named(name.rpartition(".")[2], part)
        for turn in turns:
            if speech := normalise(turn.speech):
                part = part_named(turn.part, part)
                text.write("\n".join(["", *opening(speech)]) if text.tell() else speech)
                speaker = one_line(people.get(turn.speaker, turn.speaker))[:200] or None
                sections.append(Section(start=text.tell() - len(speech), name=part, heading=speaker))
    return replace(document, text=text.getvalue(), sections=tuple(sections))


def _speaker_of(fields: Mapping[str, Any]) -> str:
    """Of a record that is one turn."""
    key = _key(tuple(fields), "speaker")
    return _words(fields[key]) if key and not key.lower().startswith(("name", "participant")) else ""


def _turns(name: str, items: list[Any]) -> list[Turn]:
    """A "name" and a "text" could be anything, so they count only in a list that is called a transcript."""
    items = list(_unnested(items))
    speakers = [_key(tuple(item), "speaker") for item in items[:3] if isinstance(item, dict)]
    if not any(key and (key.lower() != "name" or _HOLDS_TURNS.search(name)) for key in speakers):
        return []
    turns = [Turn(*(_field(item, role) for role in Turn._fields)) for item in items if isinstance(item, dict)]
    return turns if any(turn.speech for turn in turns) else []


def _unnested(items: list[Any], part: str = "") -> Iterator[Any]:
    """Turns may be grouped in the call's parts, or in pairs of a question and its answer."""
    for item in items:
        values = item.values() if isinstance(item, dict) and not _key(tuple(item), "speech") else ()
        inner = [each for value in values for each in (value if isinstance(value, list) else [value])]
        if inner := [each for each in inner if isinstance(each, dict) and _key(tuple(each), "speech")]:
            yield from _unnested(inner, _field(item, "part") or _words(item.get("name") or item.get("title")))
        else:
            yield {"part": part} | item if part else item


def _field(item: dict[str, Any], role: str) -> str:
    if role == "speaker" and (about := item.get("speaker_info") or item.get("speaker_data")):
        return _words(about)
    return _words(item.get(_key(tuple(item), role)))


@lru_cache(maxsize=256)
def _key(names: tuple[str, ...], role: str) -> str:
    bare = {re.sub(r"[\W_]", "", str(name).lower()): name for name in names}
    return next((bare[name] for name in _FIELDS[role] if name in bare), "")


def _words(value: object) -> str:
    if isinstance(value, list):
        return "\n\n".join(map(_words, value))
    if isinstance(value, dict):
        return _words(value.get("name") or value.get("text"))
    return "" if value is None else str(value).strip()
