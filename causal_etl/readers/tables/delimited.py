"""CSV and its relatives with tabs, semicolons or pipes."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from typing import Any

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.file import InputFile
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.tables.headers import NO_SEPARATOR, even_delimiter, find_delimiter, numbers_columns
from causal_etl.readers.tables.records import documents
from causal_etl.readers.tables.rows import Row, records_of

csv.field_size_limit(limits.TEXT_BYTES)


def read(file: InputFile) -> Iterator[Document | Rejected]:
    delimiter = _delimiter(file)
    dialect: dict[str, Any] = {"delimiter": delimiter, "skipinitialspace": True}
    if re.search(r'\\"\w', file.head) and not re.search(r'(?<!\\)""\w', file.head):  # as Spark and MySQL write quotes
        dialect["escapechar"] = "\\"
    return documents(lambda: records_of(_rows(file, dialect), file), file)


def _delimiter(file: InputFile) -> str:
    by_header = None if numbers_columns(file.options) else find_delimiter(file.head, file.options)
    if found := by_header or even_delimiter(file.head):
        return found
    first = file.head.lstrip().partition("\n")[0]
    is_sentence = first.count(" ") >= 2 and not re.search(r"[,;](?![ \d])|[\t|]", first)
    return NO_SEPARATOR if is_sentence else max(",\t;|", key=first.count)


def _rows(file: InputFile, dialect: dict[str, Any]) -> Iterator[Row | Rejected]:
    """Each row. A quote that is never closed costs its own line, and not the rows that it would swallow."""
    source = enumerate(file.lines(), start=1)
    given_back: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []
    size = 0

    def lines() -> Iterator[str]:
        nonlocal size
        while line := (given_back.popleft() if given_back else next(source, None)):
            taken.append(line)
            size += len(line[1])
            limits.check_size(size, limits.TEXT_BYTES, "one record")
            yield line[1]

    reader = csv.reader(lines(), strict=True, **dialect)
    while True:
        taken.clear()
        size = 0
        try:
            cells = next(reader)
        except StopIteration:
            return
        except Unreadable as error:
            number, line = taken[0]
            if len(taken) > 1:  # within quotes, so the lines that follow cannot be told from rows
                yield error.at(f"line {number} and all after it", line)
                return
            reader = csv.reader(lines(), strict=True, **dialect)
            yield error.at(f"line {number}", line)
        except csv.Error:
            given_back.extendleft(reversed(taken[1:]))
            reader = csv.reader(lines(), strict=True, **dialect)
            yield _lone_line(*taken[0], dialect)
        else:
            yield f"line {taken[0][0]}", cells


def _lone_line(number: int, line: str, dialect: dict[str, Any]) -> Row | Rejected:
    """A line with stray quotes. Unquoted exports have them, as in `"Buy now," he said`."""
    if line.count('"') % 2:
        error = Unreadable("bad_row", "A quote opens on this line and is never properly closed.")
        return error.at(f"line {number}", line)
    if dialect["delimiter"] in ("\t", NO_SEPARATOR):
        return f"line {number}", line.rstrip("\n").split(dialect["delimiter"])
    return f"line {number}", next(csv.reader([line], **dialect))
