"""What CSV files and worksheets have in common: a header somewhere near the top, then rows."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from causal_etl.documents import Rejected
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.options import ReadOptions
from causal_etl.readers.tables.columns import HEADER_ROWS, find_header, no_text_column, require_mapped
from causal_etl.readers.tables.records import Record

Row = tuple[str, Sequence[object]]  # its position and its cells


def records_of(rows: Iterator[Row | Rejected], options: ReadOptions) -> Iterator[Record | Rejected]:
    rows = (row for row in rows if isinstance(row, Rejected) or any(_labels(row[1])))
    top = list(islice(rows, HEADER_ROWS))
    labels = [[] if isinstance(row, Rejected) else _labels(row[1]) for row in top]
    score, index = find_header(labels, options)
    if not score:
        raise no_text_column(max(labels, key=lambda row: sum(map(bool, row)), default=[]))
    header = labels[index]
    require_mapped(header, options)
    names = [f"{name} ({place})" if name in header[:place] else name for place, name in enumerate(header)]
    for row in chain(top[index + 1 :], rows):
        if isinstance(row, Rejected):
            yield row
            continue
        position, cells = row
        texts = _labels(cells)
        if any(texts[len(header) :]) or len(cells) == 1 < len(header) - 1:
            detail = (
                f"The row has {len(cells)} cells and the header has {len(header)}. Check its quotes and separators."
            )
            yield Unreadable("bad_row", detail).at(position, " | ".join(texts))
        elif texts != header:  # exports that were joined end to end repeat it
            yield Record(position, dict(zip(names, cells, strict=False)))


def _labels(cells: Sequence[object]) -> list[str]:
    return ["" if cell is None else str(cell).strip("\ufeff\xa0\x1a \t\n") for cell in cells]
