"""The items of a JSON file's outermost arrays, one at a time, for a file too large to parse whole."""

from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any, NamedTuple, TextIO

import ijson

from causal_etl.readers import limits
from causal_etl.readers.limits import Unreadable

_MOST_EVENTS_BETWEEN_ITEMS = 100_000

Events = Iterator[tuple[str, Any]]
ListsRecords = Callable[[str | None, Any], bool]  # of an array, by its key and its first item


class Array(NamedTuple):
    key: str | None  # None at the top of the file
    siblings: dict[str, Any]  # the plain fields that came before it in its object
    items: Iterator[Any]  # to be used up before the next array


def outermost_arrays(stream: TextIO, lists_records: ListsRecords) -> Iterator[Array]:
    events = _events(stream)
    objects: list[dict[str, Any]] = []
    key, idle = "", 0
    for event, value in events:
        idle += 1
        if event == "start_array":
            yield Array(key if objects else None, objects[-1] if objects else {}, _items(events, lists_records))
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
            raise limits.json_too_deep()
        if idle > _MOST_EVENTS_BETWEEN_ITEMS:
            raise no_array()


def no_array() -> Unreadable:
    return Unreadable(
        "too_large",
        "JSON this large must hold arrays of records with a headline or a text. "
        "Save it as JSON Lines, or name the text under `columns`.",
    )


def _events(stream: TextIO) -> Events:
    unparsed = 0

    def read(size: int) -> bytes:
        """ijson scans an unfinished string again with each block, so the blocks double while one lasts."""
        nonlocal unparsed
        limits.check_size(unparsed, limits.TEXT_BYTES, "one record")
        block = stream.read(size and max(size, unparsed))
        unparsed += len(block)
        return block.encode()

    try:
        for event in ijson.basic_parse(SimpleNamespace(read=read), use_float=True, multiple_values=True):
            unparsed = 0
            yield event
    except ijson.JSONError as error:
        raise Unreadable("bad_json", f"The JSON breaks off or is not valid: {str(error).splitlines()[0]}") from None


def _items(events: Events, lists_records: ListsRecords) -> Iterator[Any]:
    """The items of the array that has just opened. One that is a long page of records comes in parts."""
    nests: list[tuple[str | None, Any]] = []  # what is open, outermost first, each with its key
    key, size = None, 0
    for event, value in events:
        size += len(value) if isinstance(value, str) else 1
        limits.check_size(size, limits.TEXT_BYTES, "one record")
        if event == "map_key":
            key = value
            continue
        if event in ("start_map", "start_array"):
            nests.append((key, {} if event == "start_map" else []))
            key = None
            if len(nests) > limits.JSON_DEPTH:
                raise limits.json_too_deep()
            continue
        if event in ("end_map", "end_array"):
            if not nests:
                return
            key, value = nests.pop()
        if not nests:
            yield value
            size = 0
        elif isinstance(parent := nests[-1][1], dict):
            parent[key] = value
        else:
            is_long = size > limits.TEXT_BYTES // 16 and parent and isinstance(value, dict)
            is_outermost = is_long and not any(isinstance(nest, list) for _, nest in nests[:-1])
            if is_outermost and lists_records(nests[-1][0], parent[0]):
                yield parent.copy()
                parent.clear()
                size = 0
            parent.append(value)
        key = None
