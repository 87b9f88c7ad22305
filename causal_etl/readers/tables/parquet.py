"""Parquet files, a batch at a time, and only the columns that are needed."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import pyarrow
from pyarrow.parquet import ParquetFile
from pyarrow.types import is_timestamp

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.file import InputFile
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.tables.columns import has_text, match_columns, no_text_column, require_mapped
from causal_etl.readers.tables.records import Record, documents, flatten

_SURVEYED = 64  # rows that are read with every column, to see whether one that matters is left out


def read(file: InputFile) -> Iterator[Document | Rejected]:
    return documents(lambda: _records(file), file)


def _records(file: InputFile) -> Iterator[Record]:
    try:
        with ParquetFile(file.path, buffer_size=limits.MB, pre_buffer=False) as table:
            names = [*table.schema_arrow.names, *(column.path for column in table.schema)]
            columns = match_columns(names, file.options)
            if not has_text(columns):
                raise no_text_column(table.schema_arrow.names)
            require_mapped(names, file.options)
            needed = list({name: None for found in columns.values() for name in found})
            first = _first_rows(table, needed)
            rest = (row for batch in _batches(table, needed) for row in batch.to_pylist())
            rows = chain(first, islice(rest, len(first), None))
            for number, row in enumerate(rows, start=1):
                yield Record(f"row {number}", flatten(row))
    except MemoryError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise Unreadable("damaged", f"The Parquet file is damaged or ends early ({error}).") from None


def _batches(table: ParquetFile, columns: list[str] | None) -> Iterator[pyarrow.RecordBatch]:
    yield from table.iter_batches(batch_size=_SURVEYED, columns=columns, use_threads=False)


def _first_rows(table: ParquetFile, needed: list[str]) -> list[dict[str, Any]]:
    """With every column. Spare timestamps lose their zone, for which pyarrow would load pandas."""
    for batch in _batches(table, None):
        plain = [
            field.with_type(pyarrow.timestamp("s")) if is_timestamp(field.type) and field.name not in needed else field
            for field in batch.schema
        ]
        return list(batch.cast(pyarrow.schema(plain), safe=False).to_pylist())
    return []
