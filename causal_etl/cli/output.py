"""Rows as a table, CSV or JSON Lines on stdout, and progress on stderr."""

import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import click

from causal_etl.analysis.export import as_json, as_text, csv_lines

if TYPE_CHECKING:
    from rich.progress import Progress

Row = Mapping[Any, Any] | Sequence[Any]  # by column name, or in column order

FORMATS = ("table", "csv", "jsonl")

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_UNWRAPPED_WIDTH = 10_000


def write_rows(rows: Iterable[Row], columns: Sequence[str], output_format: str) -> None:
    {"table": write_table, "csv": write_csv, "jsonl": write_jsonl}[output_format](rows, columns)


def write_table(rows: Iterable[Row], columns: Sequence[str], *, width: int | None = None) -> None:
    """Wraps to the terminal. In a pipe each row stays on one line, unless `width` is given."""
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    headers = (Column(Text(printable(name)), overflow="fold") for name in columns)
    table = Table(*headers, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for row in rows:
        table.add_row(*(Text(printable(as_text(value, digits=6))) for value in _values(row, columns)))
    Console(width=None if sys.stdout.isatty() else width or _UNWRAPPED_WIDTH).print(table)


def write_csv(rows: Iterable[Row], columns: Sequence[str]) -> None:
    sys.stdout.writelines(csv_lines((_values(row, columns) for row in rows), columns))


def write_jsonl(rows: Iterable[Row], columns: Sequence[str]) -> None:
    for row in rows:
        print(as_json(dict(zip(columns, _values(row, columns), strict=True))))


def write_check(name: str, passed: bool, message: str) -> None:
    status = click.style("ok    ", fg="green") if passed else click.style("failed", fg="red")
    click.echo(f"{status}  {name}  {one_line(message)}")


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def printable(text: str) -> str:
    """Text that cannot send commands to a terminal."""
    return _CONTROL.sub(" ", text)


def progress() -> "Progress":
    """A display of progress bars that leaves stdout alone, and shows only in a terminal."""
    from rich import progress as bars
    from rich.console import Console

    return bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        disable=not sys.stderr.isatty(),
    )


def _values(row: Row, columns: Sequence[str]) -> Sequence[Any]:
    return [row[name] for name in columns] if isinstance(row, Mapping) else row
