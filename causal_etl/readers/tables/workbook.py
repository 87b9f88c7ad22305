"""Excel workbooks, a row at a time, from every visible sheet that has a text column."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Any

import openpyxl
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import WorkSheetParser

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.archives import check_unpacked
from causal_etl.readers.file import InputFile
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.tables.records import Record, documents
from causal_etl.readers.tables.rows import Row
from causal_etl.readers.tables.sheets import Sheet, records_of_sheets
from causal_etl.readers.text.raised import raised, settle

warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which hold no text


def read(file: InputFile) -> Iterator[Document | Rejected]:
    with zipfile.ZipFile(file.path) as archive:
        if not any(name.startswith("xl/") for name in archive.namelist()):
            raise Unreadable(
                "unsupported_format", "This office file is neither xlsx nor docx. Save it as one of them, or as PDF."
            )
        check_unpacked(sum(entry.file_size for entry in archive.infolist()), file)
    return documents(lambda: _records(file), file)


def _records(file: InputFile) -> Iterator[Record | Rejected]:
    try:
        with (
            file.path.open("rb") as stream,
            closing(openpyxl.load_workbook(stream, read_only=True, data_only=True, rich_text=True)) as book,
        ):
            sheets = [
                Sheet(each.title, partial(_rows, each), each.sheet_state == "visible") for each in book.worksheets
            ]
            yield from records_of_sheets(sheets, file)
    except (MemoryError, Unreadable):
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise
        raise Unreadable("damaged", f"The workbook is damaged ({error}). Save it again.") from None


def _rows(sheet: Any) -> Iterator[Row]:
    """By openpyxl's own parser, since its streamed sheets flatten the rich text that is written inside a cell."""
    book = sheet.parent
    sheet.reset_dimensions()  # some writers state the wrong size, which would cut the table short
    with sheet._get_source() as source:
        parser = WorkSheetParser(
            source,
            sheet._shared_strings,
            data_only=True,
            epoch=book.epoch,
            date_formats=book._date_formats,
            timedelta_formats=book._timedelta_formats,
            rich_text=True,
        )
        for number, cells in parser.parse():
            if number > limits.SHEET_ROWS:
                raise Unreadable("too_large", f"The limit for a sheet is {limits.SHEET_ROWS:,} rows. Save it as CSV.")
            if cells:
                yield f"sheet {sheet.title}, row {number}", list(map(_value, sheet._get_row(cells, values_only=True)))


def _value(cell: object) -> object:
    if isinstance(cell, CellRichText):
        cell = settle("".join(map(_run, cell)))
    return unescape(cell) if isinstance(cell, str) else cell  # Excel writes a carriage return as _x000D_


def _run(run: Any) -> str:
    return raised(str(run)) if not isinstance(run, str) and run.font.vertAlign == "superscript" else str(run)
