"""`causal-etl extract`: relations from files or a text, with no database."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import causal_models
from causal_etl.cli.options import format_option, model_option
from causal_etl.cli.output import progress, write_rows
from causal_etl.cli.read import documents_in, reading_options
from causal_etl.documents import Document
from causal_etl.errors import UserError
from causal_etl.pipeline.chunks import chunks

if TYPE_CHECKING:
    from causal_etl.readers import ReadOptions
    from causal_models.inference.model import Model

FIELDS = (
    "document", "kind", "cause", "effect", "signal", "cause_start", "cause_end", "effect_start", "effect_end",
    "modality", "role", "direction", "metric", "drivers", "confidence",
)  # fmt: skip
_TABLE_FIELDS = ("cause", "signal", "effect", "modality", "role", "direction", "metric", "drivers", "confidence")
_CHARACTERS_PER_BATCH = 500_000


@click.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--text", help="A text to read instead of files.")
@model_option
@format_option
@reading_options
def extract(files: tuple[Path, ...], text: str | None, model: str, output_format: str, options: "ReadOptions") -> None:
    """Find causes and effects in files, folders or a text, with no database.

    Offsets count code points in the text that `causal-etl read` shows. The table leaves them out.
    """
    from causal_etl.readers.text import normalise

    if bool(files) == (text is not None):
        raise UserError("Give either files or --text, as in: causal-etl extract --text 'Sales fell as prices rose.'")
    unread: list[UserError] = []
    if text is None:
        documents = _readable(documents_in(files, options), unread)
    else:
        documents = iter([Document(id="text", position="--text", text=normalise(text))])
    table_fields = ("document", *_TABLE_FIELDS) if files else _TABLE_FIELDS
    rows = _rows(causal_models.load(model), chunks(documents, lambda one: len(one.text), _CHARACTERS_PER_BATCH))
    write_rows(rows, table_fields if output_format == "table" else FIELDS, output_format)
    if unread:
        raise unread[0]


def _readable(documents: Iterable[Document], unread: list[UserError]) -> Iterator[Document]:
    """An unreadable file is noted in `unread`, so that the other files' rows are still written."""
    try:
        yield from documents
    except UserError as error:
        unread.append(error)


def _rows(model: "Model", batches: Iterable[list[Document]]) -> Iterator[dict[str, Any]]:
    with progress() as bars:
        task, done = bars.add_task("Extracting", total=None), 0
        for batch in batches:
            for document, relations in zip(batch, model.extract([one.text for one in batch]), strict=True):
                for relation in relations:
                    yield {"document": document.id} | {name: getattr(relation, name) for name in FIELDS[1:]}
            done += len(batch)
            bars.update(task, description=f"Extracted {done:,} documents")
