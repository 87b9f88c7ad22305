"""Excel workbooks, a row at a time, from every visible sheet that has a text column."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import Any

import openpyxl

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.archives import check_unpacked
from causal_etl.readers.file import InputFile
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.tables.records import Record, documents
from causal_etl.readers.tables.rows import Row, records_of

warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which hold no text


def read(file: InputFile) -> Iterator[Document | Rejected]:
    with zipfile.ZipFile(file.path) as archive:
        if not any(name.startswith("xl/") for name in archive.namelist()):
            raise Unreadable("unsupported_format", "This office file is not xlsx. Save it as xlsx, CSV, PDF or text.")
        check_unpacked(sum(entry.file_size for entry in archive.infolist()), file)
    return documents(lambda: _records(file), file)


def _records(file: InputFile) -> Iterator[Record | Rejected]:
    without_prose: list[Unreadable] = []
    try:
        with file.path.open("rb") as stream, closing(openpyxl.load_workbook(stream, True, data_only=True)) as book:
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            for sheet in book.worksheets:
                if sheet.sheet_state != "visible" and _holds_prose(sheet):
                    detail = f"The sheet {sheet.title!r} is hidden, and was not read. If it holds news, unhide it."
                    file.report_unread(f"sheet {sheet.title}", detail)
            for index, sheet in enumerate(sheets):
                prefix = f"{sheet.title}/" if index > len(without_prose) else ""  # each sheet may count from 1
                try:
                    for record in records_of(_rows(sheet), file, needs_header=len(sheets) > 1):
                        yield record._replace(id_prefix=prefix) if isinstance(record, Record) else record
                except Unreadable as error:
                    if error.reason != "no_text_column" or _holds_prose(sheet):
                        yield error.at(f"sheet {sheet.title}")
                    else:  # prices, or nothing
                        without_prose.append(error)
    except MemoryError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise
        raise Unreadable("damaged", f"The workbook is damaged ({error}). Save it again.") from None
    if without_prose and len(without_prose) == len(sheets):
        raise without_prose[0]


def _holds_prose(sheet: Any) -> bool:
    return any(isinstance(cell, str) and cell.count(" ") >= 3 for row in islice(sheet.values, 100) for cell in row)


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some writers state the wrong size, which would cut the table short
    for number, cells in enumerate(sheet.values, start=1):
        if number > limits.SHEET_ROWS:  # openpyxl makes up every row before the one that a cell claims to be in
            raise Unreadable("too_large", f"The limit for a sheet is {limits.SHEET_ROWS:,} rows. Save it as CSV.")
        if cells:
            yield f"sheet {sheet.title}, row {number}", cells
