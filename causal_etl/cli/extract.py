"""`causal-etl extract`: relations from files or a text, with no database."""

import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import causal_models
from causal_etl.chunks import chunks
from causal_etl.cli.options import format_option, model_option
from causal_etl.cli.output import progress, write_rows
from causal_etl.cli.read import documents_in, reading_options
from causal_etl.documents import Document
from causal_etl.enrich.derived import DERIVED_COLUMNS, derive
from causal_etl.enrich.topics import load_topics
from causal_etl.errors import UserError
from causal_models.links import Link
from causal_models.spans import Span

if TYPE_CHECKING:
    from causal_etl.readers import ReadOptions
    from causal_models.inference.model import Model

_RELATION_FIELDS = (
    "kind", "cause", "effect", "signal", "cause_start", "cause_end", "effect_start", "effect_end",
    "modality", "role", "direction", "metric", "drivers", "confidence",
)  # fmt: skip
FIELDS = ("document", *_RELATION_FIELDS, *DERIVED_COLUMNS)
_TABLE_FIELDS = (
    "cause", "signal", "effect", "modality", "role", "direction", "metric", "drivers", "confidence",
    "subject", "topics",
)  # fmt: skip
_WIDE_ONLY = ("signal", "metric", "drivers")
_WIDE_TERMINAL = 150
_CHARACTERS_PER_BATCH = 500_000


@click.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--text", help="A text to read instead of files.")
@model_option
@format_option
@reading_options
def extract(files: tuple[Path, ...], text: str | None, model: str, output_format: str, options: "ReadOptions") -> None:
    """Find causes and effects in files, folders or a text, with no database.

    Offsets count code points in the text that `causal-etl read` shows. The table has the main columns, and
    csv and jsonl have them all.
    """
    from causal_etl.readers.text import normalise

    if bool(files) == (text is not None):
        raise UserError("Give either files or --text, as in: causal-etl extract --text 'Sales fell as prices rose.'")
    unread: list[UserError] = []
    if text is None:
        documents = _readable(documents_in(files, options), unread)
    else:
        documents = iter([Document(id="text", position="--text", text=normalise(text))])
    rows = _rows(causal_models.load(model), chunks(documents, lambda one: len(one.text), _CHARACTERS_PER_BATCH))
    write_rows(rows, _table_fields(named=bool(files)) if output_format == "table" else FIELDS, output_format)
    if unread:
        raise unread[0]


def _table_fields(*, named: bool) -> list[str]:
    is_narrow = sys.stdout.isatty() and shutil.get_terminal_size().columns < _WIDE_TERMINAL
    return [
        *(["document"] if named else []),
        *(name for name in _TABLE_FIELDS if not is_narrow or name not in _WIDE_ONLY),
    ]


def _readable(documents: Iterable[Document], unread: list[UserError]) -> Iterator[Document]:
    """An unreadable file is noted in `unread`, so that the other files' rows are still written."""
    try:
        yield from documents
    except UserError as error:
        unread.append(error)


def _rows(model: "Model", batches: Iterable[list[Document]]) -> Iterator[dict[str, Any]]:
    topics = load_topics()
    with progress() as bars:
        task, done = bars.add_task("Extracting", total=None), 0
        for batch in batches:
            for document, relations in zip(batch, model.extract([one.text for one in batch]), strict=True):
                labelled = [(Link.from_row(one), Span(one.quote_start, one.quote_end)) for one in relations]
                for relation, derived in zip(relations, derive(document, labelled, None, topics), strict=True):
                    if not derived.aside:
                        found = {name: getattr(relation, name) for name in _RELATION_FIELDS}
                        yield {"document": document.id} | found | derived.columns()
            done += len(batch)
            bars.update(task, description=f"Extracted {done:,} documents")
