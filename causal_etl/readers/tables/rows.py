"""What CSV files and worksheets have in common: a header somewhere near the top, or none, then rows."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from causal_etl.documents import Rejected
from causal_etl.readers.dates.zones import zone_noted
from causal_etl.readers.file import InputFile
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.options import ReadOptions
from causal_etl.readers.tables.columns import ENVELOPE, no_text_column, require_mapped
from causal_etl.readers.tables.headers import (
    FENCE,
    HEADER_ROWS,
    find_header,
    first_full_row,
    numbers_columns,
    roles_by_content,
)
from causal_etl.readers.tables.records import Record

Row = tuple[str, Sequence[object]]  # its position and its cells


def records_of(
    rows: Iterator[Row | Rejected], file: InputFile, *, needs_header: bool = False
) -> Iterator[Record | Rejected]:
    rows = (row for row in rows if isinstance(row, Rejected) or _is_filled(row[1]))
    top = list(islice(rows, HEADER_ROWS))
    labels = [[] if isinstance(row, Rejected) else _labels(row[1]) for row in top]
    try:
        header, first, options = _layout(labels, file.options, needs_header)
    except Unreadable:
        yield from (row for row in top if isinstance(row, Rejected) and row.reason == "too_large")
        raise
    require_mapped(header, options or file.options)
    names = [f"{name} ({place})" if name in header[:place] else name for place, name in enumerate(header)]
    zone = zone_noted("\n".join(" ".join(filter(None, notes)) for notes in labels[: max(first - 1, 0)]))
    noted = {f"{ENVELOPE}timezone": str(zone)} if zone else {}
    for row in chain(top[first:], rows):
        if isinstance(row, Rejected):
            yield row
            continue
        position, cells = row
        texts = _labels(cells)
        if any(texts[len(header) :]) or len(cells) == 1 < len(header) - 1:
            detail = f"The row has {len(cells)} cells and the table has {len(header)}. Check its quotes and separators."
            yield Unreadable("bad_row", detail).at(position, " | ".join(texts[:100]))
        elif texts != header:  # exports that were joined end to end repeat it
            yield Record(position, dict(zip(names, cells, strict=False)) | noted, options=options)


def _layout(
    top: list[list[str]], options: ReadOptions, needs_header: bool
) -> tuple[list[str], int, ReadOptions | None]:
    """The columns' names, the index of the first row of data, and the mapping if the content gave it."""
    start = first_full_row(top)
    filled = list(filter(None, top[start:]))
    by_number = numbers_columns(options) and bool(filled) and not all(map(str.isdigit, filter(None, filled[0])))
    score, index = find_header(top, options)
    if score and not by_number:
        return top[index], index + 1, None
    found = roles_by_content(filled) if filled and not needs_header else {}
    if not by_number and (not found or any(options.columns.values())):
        raise no_text_column(max(top, key=lambda row: sum(map(bool, row)), default=[]))
    given = options.columns
    if "title" in given or "text" in given:
        found = {role: place for role, place in found.items() if role not in ("title", "text")}
    columns = {role: str(place + 1) for role, place in found.items() if str(place + 1) not in given.values()}
    numbers = [str(place + 1) for place in range(len(filled[0]))]
    score, index = find_header(top, options.model_copy(update={"columns": {}}))
    return numbers, index + 1 if score else start, options.model_copy(update={"columns": columns | given})


def _is_filled(cells: Sequence[object]) -> bool:
    texts = _labels(cells)
    return any(texts) and not (len(texts) == 1 and FENCE.fullmatch(texts[0]))


def _labels(cells: Sequence[object]) -> list[str]:
    return ["" if cell is None else str(cell).strip("\ufeff\xa0\x1a \t\n") for cell in cells]
