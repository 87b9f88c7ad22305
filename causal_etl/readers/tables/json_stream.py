"""The items of a JSON file's outermost arrays, one at a time, for a file too large to parse whole."""

from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any, NamedTuple, TextIO

import ijson

from causal_etl.readers import limits
from causal_etl.readers.limits import Unreadable

TOO_DEEP = f"The JSON is nested more than {limits.JSON_DEPTH} deep."

_MOST_EVENTS_BETWEEN_ITEMS = 100_000
_DEEPER = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}

Events = Iterator[tuple[str, Any]]


class Array(NamedTuple):
    key: str | None  # None at the top of the file
    siblings: dict[str, Any]  # the plain fields that came before it in its object
    items: Iterator[Any]  # to be used up before the next array


def outermost_arrays(stream: TextIO) -> Iterator[Array]:
    events = _events(stream)
    objects: list[dict[str, Any]] = []
    key, idle = "", 0
    for event, value in events:
        idle += 1
        if event == "start_array":
            yield Array(key if objects else None, objects[-1] if objects else {}, _items(events))
            idle = 0
        elif event == "start_map":
            objects.append({})
        elif event == "end_map":
            objects.pop()
        elif event == "map_key":
            key = value
        elif objects:
            objects[-1][key] = value
        if len(objects) > limits.JSON_DEPTH:
            raise Unreadable("too_deep", TOO_DEEP)
        if idle > _MOST_EVENTS_BETWEEN_ITEMS:
            raise no_array()


def no_array() -> Unreadable:
    return Unreadable(
        "too_large",
        "JSON this large must hold arrays of records with a headline or a text. "
        "Save it as JSON Lines, or name the text under `columns`.",
    )


def _events(stream: TextIO) -> Events:
    as_utf8 = SimpleNamespace(read=lambda size: stream.read(size).encode())
    try:
        yield from ijson.basic_parse(as_utf8, use_float=True, multiple_values=True)
    except ijson.JSONError as error:
        raise Unreadable("bad_json", f"The JSON breaks off or is not valid: {str(error).splitlines()[0]}") from None


def _items(events: Events) -> Iterator[Any]:
    builder, depth, size = ijson.ObjectBuilder(), 0, 0
    for event, value in events:
        depth += _DEEPER.get(event, 0)
        if depth < 0:
            return
        if depth > limits.JSON_DEPTH:
            raise Unreadable("too_deep", TOO_DEEP)
        size += len(value) if isinstance(value, str) else 1
        limits.check_size(size, limits.TEXT_BYTES, "one record")
        builder.event(event, value)
        if not depth:
            yield builder.value
            builder, size = ijson.ObjectBuilder(), 0
