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
from causal_etl.readers.tables.columns import find_delimiter
from causal_etl.readers.tables.records import documents
from causal_etl.readers.tables.rows import Row, records_of

csv.field_size_limit(limits.TEXT_BYTES)


def read(file: InputFile) -> Iterator[Document | Rejected]:
    delimiter = find_delimiter(file.head, file.options) or max(",\t;|", key=file.head.partition("\n")[0].count)
    dialect: dict[str, Any] = {"delimiter": delimiter, "skipinitialspace": True}
    if re.search(r'\\"\w', file.head) and not re.search(r'(?<!\\)""\w', file.head):  # as Spark and MySQL write quotes
        dialect["escapechar"] = "\\"
    return documents(lambda: records_of(_rows(file, dialect), file.options), file.options)


def _rows(file: InputFile, dialect: dict[str, Any]) -> Iterator[Row | Rejected]:
    """Each row. A quote that is never closed costs its own line, and not the rows that it would swallow."""
    source = enumerate(file.lines(), start=1)
    given_back: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def lines() -> Iterator[str]:
        while line := (given_back.popleft() if given_back else next(source, None)):
            taken.append(line)
            yield line[1]

    reader = csv.reader(lines(), strict=True, **dialect)
    while True:
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            given_back.extendleft(reversed(taken[1:]))
            reader = csv.reader(lines(), strict=True, **dialect)
            yield _lone_line(*taken[0], dialect)
        else:
            yield f"line {taken[0][0]}", cells


def _lone_line(number: int, line: str, dialect: dict[str, Any]) -> Row | Rejected:
    """A line with stray quotes. Unquoted exports have them, as in `"Buy now," he said`."""
    try:
        limits.check_size(len(line), limits.TEXT_BYTES, "one record")
        if line.count('"') % 2:
            raise Unreadable("bad_row", "A quote opens on this line and is never properly closed.")
    except Unreadable as error:
        return error.at(f"line {number}", line)
    if dialect["delimiter"] == "\t":
        return f"line {number}", line.rstrip("\n").split("\t")
    return f"line {number}", next(csv.reader([line], **dialect))
