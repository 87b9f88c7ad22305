"""Excel 97-2003 workbooks."""

from collections.abc import Iterator
from functools import partial
from io import StringIO
from itertools import pairwise
from typing import Any

import xlrd

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.file import InputFile
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.tables.records import documents
from causal_etl.readers.tables.rows import Row
from causal_etl.readers.tables.sheets import Sheet, records_of_sheets
from causal_etl.readers.text.raised import raised, settle

_SUPERSCRIPT = 1
_SERIALS_END = 2_958_466  # the year 10000


def read(file: InputFile) -> Iterator[Document | Rejected]:
    limits.check_size(file.size, limits.OFFICE_BYTES, "an xls workbook")
    book = _workbook(file.path.read_bytes())
    sheets = [Sheet(sheet.name, partial(_rows, sheet, book.datemode), not sheet.visibility) for sheet in book.sheets()]
    return documents(lambda: records_of_sheets(sheets, file), file)


def _workbook(content: bytes) -> Any:
    try:
        log = StringIO()  # or it goes to stdout
        return xlrd.open_workbook(file_contents=content, ragged_rows=True, formatting_info=True, logfile=log)
    except MemoryError:
        raise
    except Exception as error:  # xlrd lets through whatever a wrong offset causes
        if "encrypted" in str(error) or "EncryptedPackage".encode("utf-16-le") in content:
            raise Unreadable("encrypted", "The Office file has a password. Save a copy with none.") from None
        if "Can't find workbook" in str(error):
            raise Unreadable(
                "unsupported_format",
                "The file is an old Office file but no workbook. Save a .doc as docx, and Outlook's .msg as .eml.",
            ) from None
        raise Unreadable("damaged", f"The workbook is damaged or ends early ({error}). Save it again.") from None


def _rows(sheet: Any, date_system: int) -> Iterator[Row]:
    for number, cells in enumerate(sheet.get_rows(), start=1):
        values = [_value(cell, date_system) for cell in cells]
        for column, value in enumerate(values):
            if runs := sheet.rich_text_runlist_map.get((number - 1, column)):
                values[column] = _styled(str(value), runs, sheet.book.font_list)
        yield f"sheet {sheet.name}, row {number}", values


def _styled(text: str, runs: list[tuple[int, int]], fonts: list[Any]) -> str:
    """Each run is where it starts, and the index of its font."""
    pieces = [text[: runs[0][0]]]
    for (start, font), (end, _) in pairwise([*runs, (len(text), 0)]):
        pieces.append(raised(text[start:end]) if fonts[font].escapement == _SUPERSCRIPT else text[start:end])
    return settle("".join(pieces))


def _value(cell: Any, date_system: int) -> object:
    if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < _SERIALS_END:
        moment = xlrd.xldate_as_datetime(cell.value, date_system)
        return moment.time() if cell.value < 1 else moment
    if cell.ctype == xlrd.XL_CELL_NUMBER and cell.value.is_integer():
        return int(cell.value)
    return None if cell.ctype in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_ERROR) else cell.value
