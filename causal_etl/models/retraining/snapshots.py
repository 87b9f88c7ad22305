"""What a run learns from, fixed and hashed when it starts. It lives in the warehouse, where a purge reaches it."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sqlalchemy import Connection, text

from causal_etl import settings
from causal_etl.analysis.feedback import reviewed_sentences
from causal_etl.errors import NonRetryableError
from causal_etl.models.retraining.jobs import Job
from causal_etl.storage import open_store
from causal_etl.warehouse.bulk import copy_rows
from causal_models import ModelError
from causal_models.data.datasets import data_checksums
from causal_models.data.examples import Example, fingerprint
from causal_models.data.stated import read_labelled

_REVIEWED_IN = text(
    "SELECT sentence, min(document_id) AS id FROM causal.feedback WHERE verdict = 'reviewed' GROUP BY 1"
)
_LINES = text("SELECT line FROM causal.snapshot_sentences WHERE retraining_id = :id")


class Labelled(NamedTuple):
    text: str
    line: str
    document_id: int | None = None


def from_files() -> Iterator[Labelled]:
    location = settings.labels()
    with open_store(location).local_folder() as folder:
        for path in sorted(folder.glob("*.jsonl")):
            try:
                list(read_labelled(path))
            except ModelError as error:
                raise NonRetryableError(str(error).replace(str(folder), location.rstrip("/"))) from error
            except UnicodeDecodeError as error:
                raise NonRetryableError(f"{path.name} in {location} is not UTF-8.") from error
            for row in map(json.loads, filter(str.strip, path.read_text("utf-8-sig").split("\n"))):
                yield _labelled(row["text"], row["relations"])


def from_feedback(connection: Connection) -> Iterator[Labelled]:
    """Only fully reviewed sentences: in any other, a relation that nobody marked would be taught as absent."""
    documents = {row.sentence: row.id for row in connection.execute(_REVIEWED_IN)}
    for row in reviewed_sentences(connection):
        yield _labelled(row["text"], row["relations"], documents[row["text"]])


def _labelled(sentence: str, relations: object, document_id: int | None = None) -> Labelled:
    return Labelled(sentence, json.dumps({"text": sentence, "relations": relations}, sort_keys=True), document_id)


def distinct(labelled: Iterable[Labelled]) -> list[Labelled]:
    """Where a sentence is labelled twice, the later label stands."""
    return list({fingerprint(one.text): one for one in labelled}.values())


def digest(lines: Iterable[str]) -> str:
    return hashlib.sha256("\n".join([*data_checksums().values(), *sorted(lines)]).encode()).hexdigest()


def save(connection: Connection, job: Job, labelled: Iterable[Labelled]) -> None:
    rows = [{"retraining_id": job.retraining_id, "document_id": one.document_id, "line": one.line} for one in labelled]
    copy_rows(connection, "causal.snapshot_sentences", rows)


def examples(connection: Connection, job: Job) -> list[Example]:
    lines = sorted(connection.scalars(_LINES, {"id": job.retraining_id}))
    if digest(lines) != job.snapshot:
        raise NonRetryableError(
            "The snapshot has changed, by a purge or an upgrade, since this run began. Trigger a new run."
        )
    with TemporaryDirectory() as folder:
        path = Path(folder, "snapshot.jsonl")
        path.write_text("\n".join(lines), "utf-8")
        return list(read_labelled(path))
