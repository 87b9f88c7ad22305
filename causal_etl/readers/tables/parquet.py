"""Parquet files, a batch at a time, and only the columns that are needed."""

from collections.abc import Iterator

import pyarrow
from pyarrow.parquet import ParquetFile

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.file import InputFile
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.tables.columns import has_text, match_columns, no_text_column, require_mapped
from causal_etl.readers.tables.records import Record, documents, flatten


def read(file: InputFile) -> Iterator[Document | Rejected]:
    return documents(lambda: _records(file), file.options)


def _records(file: InputFile) -> Iterator[Record]:
    try:
        with ParquetFile(file.path, buffer_size=limits.MB, pre_buffer=False) as table:
            names = [*table.schema_arrow.names, *(column.path for column in table.schema)]
            columns = match_columns(names, file.options)
            if not has_text(columns):
                raise no_text_column(table.schema_arrow.names)
            require_mapped(names, file.options)
            needed = list({name: None for found in columns.values() for name in found})
            batches = table.iter_batches(batch_size=256, columns=needed, use_threads=False)
            for number, row in enumerate((row for batch in batches for row in batch.to_pylist()), start=1):
                yield Record(f"row {number}", flatten(row))
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise Unreadable("damaged", f"The Parquet file is damaged or ends early ({error}).") from None
