"""Giving quarantined records another try, from the raw store, with today's readers, options and model."""

import uuid
from dataclasses import replace
from typing import Any

from sqlalchemy import Engine, Row

from causal_etl import settings
from causal_etl.enrich import refresh
from causal_etl.pipeline.audit import audit
from causal_etl.pipeline.inference import CLASSIFY, EXTRACT, run_stage
from causal_etl.pipeline.intake import Intake, stored_options
from causal_etl.pipeline.load import load
from causal_etl.pipeline.plan import plan
from causal_etl.raw_store import RawFileMissing, open_raw_store
from causal_etl.readers import ReadOptions
from causal_etl.sources import load_sources
from causal_etl.warehouse import quarantine, runs
from causal_etl.warehouse.abandoned import attending
from causal_etl.warehouse.database import open_session
from causal_etl.warehouse.quarantine import Selection
from causal_etl.warehouse.runs import Run


def replay(engine: Engine, selection: Selection, options: ReadOptions) -> Row[Any]:
    """Returns the replay's row of `runs`. The `options` that are set override each file's own."""
    name = uuid.uuid4().hex
    with attending(engine) as attend:
        attend(name)
        with engine.begin() as connection:
            run = runs.start(connection, "replay", name, "replay", [])
        return _replay(engine, run, selection, options)


def _replay(engine: Engine, run: Run, selection: Selection, options: ReadOptions) -> Row[Any]:
    _read_again(engine, run, selection, stored_options(options))
    with engine.begin() as connection:
        released = quarantine.release_documents(connection, selection)
        refresh.delete_extractions(connection, [row.extraction_id for row in released if row.extraction_id])
    batches = plan(engine, run, released=[row.document_id for row in released])
    for batch in batches:
        run_stage(engine, run, batch, CLASSIFY)
        run_stage(engine, run, batch, EXTRACT)
    load(engine, run)
    return audit(engine, run)


def _read_again(engine: Engine, run: Run, selection: Selection, options: dict[str, Any]) -> None:
    store = open_raw_store(settings.raw_store())
    declared = {name: stored_options(source.read) for name, source in load_sources(settings.sources_file()).items()}
    with open_session(engine) as session:
        intake = Intake(session, run)
        for file in quarantine.files_to_replay(session, selection):
            try:
                with store.open(file.raw_hash) as path:
                    intake.take(replace(file, options=declared.get(file.source, file.options) | options), path)
            except RawFileMissing as error:
                runs.set_intake(session, run, file.source, "failed", str(error))
        intake.commit()
