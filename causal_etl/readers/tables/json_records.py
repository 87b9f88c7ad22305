"""JSON and JSON Lines: bare records, arrays of them, API envelopes and pandas exports."""

import json
import re
from collections.abc import Iterator
from itertools import chain, count, islice
from typing import Any

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.calls.turns import with_speech
from causal_etl.readers.file import InputFile
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.options import ReadOptions
from causal_etl.readers.tables.columns import ENVELOPE, has_text, match_columns
from causal_etl.readers.tables.records import Record, documents, flatten
from causal_etl.readers.tables.rows import records_of

_PARSED_WHOLE = 16 * limits.MB  # larger JSON is streamed
_RECORDS_KEY = re.compile(
    r"articles|results?|feed|data|items?|entry|entries|news|docs|documents|records|rows|hits|stories|posts", re.I
)
_API_ERROR = re.compile(r"error|errors|error message|message|note|information|fault", re.I)
_DECODER = json.JSONDecoder(strict=False)
_VALUE_START = re.compile(r"[^\s\ufeff,\x1a]")


def read(file: InputFile) -> Iterator[Document | Rejected]:
    records = _lines if _is_lines(file) else _whole if file.size <= _PARSED_WHOLE else _streamed
    return documents(lambda: records(file), file)


def _is_lines(file: InputFile) -> bool:
    if file.head.lstrip().startswith("["):
        return False
    lines = [line.strip("\ufeff \t\n") for line in islice(file.lines(), 20) if line.strip()]
    if not lines or lines[0].endswith(("{", "[")):
        return False
    whole = sum(line.startswith("{") and line.endswith(("}", "},")) for line in lines)
    return whole > 0 if len(lines) > 1 else file.suffix in (".jsonl", ".ndjson")


def _lines(file: InputFile) -> Iterator[Record | Rejected]:
    for number, line in enumerate(file.lines(), start=1):
        try:
            limits.check_size(len(line), limits.TEXT_BYTES, "one record")
            for value in _values(line):
                yield from _records(value, f"line {number}", file.options)
        except Unreadable as error:
            yield error.at(f"line {number}", line)


def _whole(file: InputFile) -> Iterator[Record | Rejected]:
    with file.open() as stream:
        for value in _values(stream.read()):
            rows = value.get("values") if isinstance(value, dict) else value  # as Google Sheets gives a range
            if isinstance(rows, list) and rows and all(map(_is_row, rows)):
                yield from records_of(((f"row {number}", row) for number, row in enumerate(rows, start=1)), file)
            else:
                yield from _records(value, "", file.options)


def _is_row(value: Any) -> bool:
    return isinstance(value, list) and len(value) > 1 and not any(isinstance(cell, dict | list) for cell in value)


def _values(text: str) -> Iterator[Any]:
    end = 0
    while start := _VALUE_START.search(text, end):
        try:
            value, end = _DECODER.raw_decode(text, start.start())
        except RecursionError:
            raise limits.json_too_deep() from None
        except ValueError as error:
            detail = str(error) if "\n" in text.strip() else re.sub(r"line \d+ column \d+ \((.*)\)", r"\1", str(error))
            raise Unreadable("bad_json", f"This is not valid JSON: {detail}.") from None
        yield value


def _streamed(file: InputFile) -> Iterator[Record | Rejected]:
    from causal_etl.readers.tables import json_stream  # ijson loads only for a file that needs it

    def lists_records(key: str | None, item: Any) -> bool:
        return key is None or bool(_RECORDS_KEY.fullmatch(key)) or _is_article(item, file.options)

    numbers = count(1)
    with file.open() as stream:
        for key, siblings, items in json_stream.outermost_arrays(stream, lists_records):
            holds_records = key is None or bool(_RECORDS_KEY.fullmatch(key))
            is_field = _is_article(siblings, file.options)  # such as an article's list of entities
            for item in items:
                holds_records = holds_records or (not is_field and _holds_article(item, file.options))
                if holds_records:
                    yield from _records(_within(siblings, item), f"record {next(numbers)}", file.options)
    if next(numbers) == 1:
        raise json_stream.no_array()


def _holds_article(value: Any, options: ReadOptions) -> bool:
    return _is_article(value, options) or any(_is_article(item, options) for item in _unwrapped(value, options) or ())


def _records(value: Any, position: str, options: ReadOptions) -> Iterator[Record | Rejected]:
    _check_depth(value)
    if isinstance(value, dict) and _is_api_error(value):
        raise Unreadable("error_page", f"This is an API's error, not news: {json.dumps(value)[:300]}")
    inner = _unwrapped(value, options)
    for number, item in enumerate([value] if inner is None else inner, start=1):
        place = position or "record 1" if inner is None else f"{position}, record {number}".lstrip(", ")
        if isinstance(item, dict):
            yield Record(place, flatten(item))
        elif isinstance(item, str) and inner is not None:
            yield Record(place, {"text": item})
        else:
            yield Unreadable("bad_record", "A record must be a JSON object.").at(place, str(item))


def _check_depth(value: Any) -> None:
    level = [value]
    for _ in range(limits.JSON_DEPTH + 1):
        nests = (item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list))
        if not (level := [child for nest in nests for child in nest]):
            return
    raise limits.json_too_deep()


def _unwrapped(value: Any, options: ReadOptions) -> list[Any] | None:
    """The records inside a value, or None if it is one itself."""
    if isinstance(value, list):  # of records, or of pages of them
        pages = ((item, _unwrapped(item, options)) for item in value)
        return [record for item, page in pages for record in ([item] if page is None else page)]
    if not isinstance(value, dict):
        return None
    if (table := _pandas_table(value, options)) is not None:
        return table
    if _is_article(value, options) and not _is_envelope(value, options):
        return None
    found: list[Any] | None = None
    for key, child in value.items():
        inner = _unwrapped(child, options)
        if inner is None and _is_article(child, options):
            found = found or []
            found.append(child if _RECORDS_KEY.fullmatch(key) else {"id": key} | child)
        elif inner is not None and (_RECORDS_KEY.fullmatch(key) or any(_is_article(item, options) for item in inner)):
            found = found or []
            around = value if _RECORDS_KEY.fullmatch(key) else {"key": key} | value  # it may be a ticker, or a day
            found.extend(_within(around, item) for item in inner)
    return found


def _within(envelope: dict[str, Any], item: Any) -> Any:
    """A record with its envelope's short fields, which may be where its ticker or its date is."""
    if not isinstance(item, dict):
        return item
    about = envelope.get("meta") or envelope.get("metadata")
    fields = chain(islice(about.items(), 20) if isinstance(about, dict) else (), islice(envelope.items(), 20))
    return {ENVELOPE + name: value for name, value in fields if isinstance(value, str) and len(value) < 40} | item


def _is_article(value: Any, options: ReadOptions) -> bool:
    if not isinstance(value, dict):
        return False
    fields = with_speech(flatten(value))
    words = (name for name, field in fields.items() if not (isinstance(field, list) and _holds_objects(field)))
    return has_text(match_columns(words, options))


def _is_api_error(value: dict[str, Any]) -> bool:
    return bool(value) and (str(value.get("status")).lower() == "error" or all(map(_API_ERROR.fullmatch, value)))


def _is_envelope(value: dict[str, Any], options: ReadOptions) -> bool:
    """An envelope may have a title or a message of its own. With a body, it is an article that lists others."""
    fields = flatten(value)
    bodies = (fields[name] for name in match_columns(fields, options)["text"] if name.lower() != "message")
    if any(isinstance(body, str) and " " in body for body in bodies):
        return False
    lists = (child for path, child in fields.items() if _RECORDS_KEY.fullmatch(path.rpartition(".")[2]))
    only = value.get("item") or value.get("entry")  # XML turned into JSON has no list around a single item
    return _is_article(only, options) or any(
        _is_article(child[0], options) for child in lists if child and isinstance(child, list)
    )


def _holds_objects(items: list[Any]) -> bool:
    return not items or isinstance(items[0], dict)


def _pandas_table(value: dict[str, Any], options: ReadOptions) -> list[Any] | None:
    """The rows of `DataFrame.to_json()`, which writes column by column, or of its "split" form."""
    names, rows = value.get("columns"), value.get("data")
    if isinstance(names, list) and isinstance(rows, list) and all(isinstance(row, list) for row in rows):
        return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    if all(isinstance(column, dict) and column and all(map(str.isdigit, column)) for column in value.values()) and (
        has_text(match_columns(value, options))
    ):
        return [{name: column.get(row) for name, column in value.items()} for row in next(iter(value.values()))]
    return None
