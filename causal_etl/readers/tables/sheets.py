"""A file of several tables, such as a workbook: the records of every visible one that has a text column."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from causal_etl.documents import Rejected
from causal_etl.readers.file import InputFile
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.tables.records import Record
from causal_etl.readers.tables.rows import Row, records_of


class Sheet(NamedTuple):
    name: str
    rows: Callable[[], Iterator[Row]]
    is_visible: bool = True


def records_of_sheets(sheets: Sequence[Sheet], file: InputFile, kind: str = "sheet") -> Iterator[Record | Rejected]:
    visible = [sheet for sheet in sheets if sheet.is_visible]
    for sheet in sheets:
        if not sheet.is_visible and _holds_prose(sheet):
            detail = f"The sheet {sheet.name!r} is hidden, and was not read. If it holds news, unhide it."
            file.report_unread(f"sheet {sheet.name}", detail)
    without_prose: list[Unreadable] = []
    for index, sheet in enumerate(visible):
        prefix = f"{sheet.name}/" if index > len(without_prose) else ""  # each sheet may count from 1
        try:
            for record in records_of(sheet.rows(), file, needs_header=len(visible) > 1):
                yield record._replace(id_prefix=prefix) if isinstance(record, Record) else record
        except Unreadable as error:
            if error.reason != "no_text_column" or _holds_prose(sheet):
                yield error.at(f"{kind} {sheet.name}")
            else:  # prices, or nothing
                without_prose.append(error)
    if without_prose and len(without_prose) == len(visible):
        raise without_prose[0]


def _holds_prose(sheet: Sheet) -> bool:
    cells = (cell for _, row in islice(sheet.rows(), 100) for cell in row)
    return any(isinstance(cell, str) and cell.count(" ") >= 3 for cell in cells)
