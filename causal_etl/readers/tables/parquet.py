"""Parquet files, a batch at a time, without the columns of measurements and embeddings."""

from collections.abc import Iterator
from itertools import count

import pyarrow
from pyarrow.parquet import ParquetFile
from pyarrow.types import is_timestamp

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.file import InputFile
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.tables.columns import has_text, match_columns, no_text_column, require_mapped
from causal_etl.readers.tables.records import Record, documents, flatten

_BATCH_ROWS = 64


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
            needed = [name for found in columns.values() for name in found]
            spare = [column.path for column in table.schema if _may_matter(column)]  # to be named if left unread
            numbers = count(1)
            for batch in table.iter_batches(_BATCH_ROWS, columns=[*dict.fromkeys(needed + spare)], use_threads=False):
                for row in _without_spare_zones(batch, needed).to_pylist():
                    yield Record(f"row {next(numbers)}", flatten(row))
    except MemoryError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise Unreadable("damaged", f"The Parquet file is damaged or ends early ({error}).") from None


def _may_matter(column: pyarrow.parquet.ColumnSchema) -> bool:
    """Whether it could hold prose, a date, a zone or a ticker."""
    is_single_integer = column.physical_type.startswith("INT") and not column.max_repetition_level
    return bool(column.logical_type.type == "STRING" or is_single_integer)


def _without_spare_zones(batch: pyarrow.RecordBatch, needed: list[str]) -> pyarrow.RecordBatch:
    """pyarrow would load pandas for them."""
    plain = [
        field.with_type(pyarrow.timestamp("s")) if is_timestamp(field.type) and field.name not in needed else field
        for field in batch.schema
    ]
    return batch.cast(pyarrow.schema(plain), safe=False)
