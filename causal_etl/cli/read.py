"""`causal-etl read`, and the reading options and file walk that other commands share."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from causal_etl.cli.output import printable, write_jsonl
from causal_etl.documents import Document, Unread
from causal_etl.errors import UserError

if TYPE_CHECKING:
    from causal_etl.readers import ReadOptions

_FIELDS = ["id", "title", "published_at", "url", "publisher", "tickers", "filing", "text"]
_SETTINGS = ["day_first", "date_format", "timezone", "encoding", "publisher"]


def reading_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the readers' settings to a command, which gets them as `options`."""

    @click.option("--column", multiple=True, metavar="ROLE=NAME", help="The column for text, title, published_at...")
    @click.option("--day-first/--month-first", default=None, help="How to read dates such as 01/02/2024.")
    @click.option("--date-format", metavar="PATTERN", help="A strptime pattern for unusual dates.")
    @click.option("--timezone", help="The zone of times that state none, such as UTC or America/New_York.")
    @click.option("--encoding", help="The encoding, if it is not UTF-8, UTF-16 or Windows-1252.")
    @click.option("--publisher", help="The publisher of records that name none.")
    @wraps(command)
    def with_options(*args: Any, column: tuple[str, ...], **kwargs: Any) -> Any:
        from pydantic import ValidationError

        from causal_etl.readers import ReadOptions

        if any("=" not in pair for pair in column):
            raise UserError("--column takes ROLE=NAME, as in --column text=story_body.")
        settings = {name: kwargs.pop(name) for name in _SETTINGS}
        try:
            options = ReadOptions.model_validate(settings | {"columns": dict(pair.split("=", 1) for pair in column)})
        except ValidationError as error:
            problem = error.errors()[0]
            raise UserError(f"{problem['loc'][0]}: {problem['msg'].removeprefix('Value error, ')}") from None
        return command(*args, options=options, **kwargs)

    return with_options


def documents_in(paths: Iterable[Path], options: "ReadOptions") -> Iterator[Document]:
    """The documents in files and folders. Rejections go to stderr; a file with nothing else fails the command."""
    from causal_etl import readers

    unread = []
    for path in _files(paths):
        any_read = any_rejected = False
        for item in readers.read(path, options=options, on_unread=partial(_say_unread, path)):
            if isinstance(item, Document):
                any_read = True
                yield item
            else:
                any_rejected = True
                place = path if item.position == "file" else f"{path}, {item.position}"
                click.echo(printable(f"{place}: {item.reason}: {item.detail}"), err=True)
        if any_rejected and not any_read:
            unread.append(path)
    if unread:
        others = f" and {len(unread) - 1} more" if len(unread) > 1 else ""
        raise UserError(f"Nothing could be read from {unread[0]}{others}.")


def _say_unread(path: Path, unread: Unread) -> None:
    click.echo(printable(f"{path}: unread: {unread.detail}"), err=True)


def _files(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        if path.is_dir():
            from causal_etl.sources import FolderSource

            yield from (path / file.relative for file in FolderSource(name="read", path=path).files(""))
        else:
            yield path


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--sections", is_flag=True, help="Also list each document's sections and headings, with their offsets.")
@reading_options
def read(files: tuple[Path, ...], sections: bool, options: "ReadOptions") -> None:
    """Show what the readers see in files or folders, as JSON Lines.

    Records that the readers reject are listed on stderr, each with its reason. The pipeline's validation is not run.
    """
    write_jsonl(map(asdict, documents_in(files, options)), [*_FIELDS, "sections"] if sections else _FIELDS)
