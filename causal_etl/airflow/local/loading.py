"""Takes files on this machine through `causal_news_latest`."""

import json
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from sqlalchemy import Engine, Row, text

from causal_etl.airflow.local.dag_run import DagRun, run_dag
from causal_etl.errors import UserError
from causal_etl.pipeline.inputs import RUN_INPUT, Paths
from causal_etl.readers import ReadOptions
from causal_etl.warehouse import runs

DAG_ID = "causal_news_latest"


def load_files(
    engine: Engine,
    paths: Sequence[Path],
    *,
    source: str,
    options: ReadOptions,
    on_progress: Callable[[runs.Progress], None] | None = None,
) -> tuple[DagRun, Row[Any] | None]:
    """The run, and its row in `runs` if it got that far. A failed run is returned too: its good records are loaded."""

    def report_progress(run: DagRun) -> None:
        if on_progress and (summary := _summary(engine, run)):
            with engine.connect() as connection:
                on_progress(runs.progress(connection, summary.run_id))

    try:
        Paths(name=source, paths=())
    except ValidationError:
        raise UserError("A source's name has up to 100 letters, digits, dots, dashes and underscores.") from None
    request = {
        "paths": [str(path.resolve()) for path in paths],
        "source": source,
        "options": options.model_dump(mode="json", exclude_defaults=True),
    }
    with tempfile.NamedTemporaryFile(buffering=0) as file:
        file.write(json.dumps(request).encode())
        run = run_dag(DAG_ID, engine, environment={RUN_INPUT: file.name}, while_running=report_progress, check=False)
    summary = _summary(engine, run)
    return replace(run, error=summary.error) if summary and summary.error else run, summary


def _summary(engine: Engine, run: DagRun) -> Row[Any] | None:
    query = text("SELECT * FROM causal.runs WHERE dag_id = :dag_id AND airflow_run_id = :run_id")
    with engine.connect() as connection:
        if connection.scalar(text("SELECT to_regclass('causal.runs')")) is None:  # the run has yet to make the tables
            return None
        return connection.execute(query, {"dag_id": DAG_ID, "run_id": run.run_id}).one_or_none()
