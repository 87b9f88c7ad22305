"""Parquet files, a batch at a time, and only the columns that are needed."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import pyarrow
from pyarrow.parquet import ParquetFile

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
            rows = chain(islice(_rows(table, None), _SURVEYED), islice(_rows(table, needed), _SURVEYED, None))
            for number, row in enumerate(rows, start=1):
                yield Record(f"row {number}", flatten(row))
    except MemoryError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise Unreadable("damaged", f"The Parquet file is damaged or ends early ({error}).") from None


def _rows(table: ParquetFile, columns: list[str] | None) -> Iterator[dict[str, Any]]:
    for batch in table.iter_batches(batch_size=_SURVEYED, columns=columns, use_threads=False):
        yield from batch.to_pylist()
