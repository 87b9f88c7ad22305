"""Reading stored files again, for their quarantined records or for all, with today's readers, options and model."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from sqlalchemy import Engine, Row

from causal_etl import settings
from causal_etl.enrich import refresh
from causal_etl.errors import UserError
from causal_etl.pipeline.audit import audit
from causal_etl.pipeline.inference import CLASSIFY, EXTRACT, run_stage
from causal_etl.pipeline.intake import Intake, stored_options
from causal_etl.pipeline.load import load
from causal_etl.pipeline.plan import plan
from causal_etl.raw_store import RawFileMissing, open_raw_store
from causal_etl.readers import ReadOptions
from causal_etl.sources import load_sources
from causal_etl.warehouse import files, quarantine, runs
from causal_etl.warehouse.abandoned import attending
from causal_etl.warehouse.database import open_session
from causal_etl.warehouse.files import RawFile
from causal_etl.warehouse.quarantine import Selection
from causal_etl.warehouse.runs import Run


def replay(engine: Engine, selection: Selection, options: ReadOptions) -> Row[Any]:
    """Returns the replay's row of `runs`. The `options` that are set override each file's own."""
    with _replay_run(engine) as run:
        with engine.connect() as connection:
            held = quarantine.files_to_replay(connection, selection)
        _read_again(engine, run, held, stored_options(options))
        with engine.begin() as connection:
            released = quarantine.release_documents(connection, selection)
            refresh.delete_extractions(connection, [row.extraction_id for row in released if row.extraction_id])
        return _extract(engine, run, [row.document_id for row in released])


def reread(engine: Engine, source: str | None, options: ReadOptions) -> Row[Any]:
    """Like `replay`, for every stored file of a source, or of all. Only the texts that come out differently are new."""
    with engine.connect() as connection:
        stored = files.every_version(connection, source)
    if source and not stored:
        raise UserError(f"No file of a source named {source} is stored. `causal.files` lists those that are.")
    with _replay_run(engine) as run:
        _read_again(engine, run, stored, stored_options(options))
        return _extract(engine, run, [])


@contextmanager
def _replay_run(engine: Engine) -> Iterator[Run]:
    name = uuid.uuid4().hex
    with attending(engine) as attend:
        attend(name)
        with engine.begin() as connection:
            run = runs.start(connection, "replay", name, "replay", [])
        yield run


def _extract(engine: Engine, run: Run, released: list[int]) -> Row[Any]:
    batches = plan(engine, run, released=released)
    for batch in batches:
        run_stage(engine, run, batch, CLASSIFY)
        run_stage(engine, run, batch, EXTRACT)
    load(engine, run)
    return audit(engine, run)


def _read_again(engine: Engine, run: Run, stored: Sequence[RawFile], options: dict[str, Any]) -> None:
    store = open_raw_store(settings.raw_store())
    declared = {name: stored_options(source.read) for name, source in load_sources(settings.sources_file()).items()}
    with open_session(engine) as session:
        intake = Intake(session, run)
        for file in stored:
            try:
                with store.open(file.raw_hash) as path:
                    intake.take(replace(file, options=declared.get(file.source, file.options) | options), path)
            except RawFileMissing as error:
                runs.set_intake(session, run, file.source, "failed", str(error))
        intake.commit()
