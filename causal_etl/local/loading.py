"""Takes files on this machine through `causal_news_latest`."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy import Engine, Row, text

from causal_etl.local.dag_run import DagRun, OnProgress, run_dag
from causal_etl.pipeline.inputs import RUN_INPUT
from causal_etl.readers import ReadOptions

DAG_ID = "causal_news_latest"


@dataclass(frozen=True, slots=True)
class Load:
    dag_run: DagRun
    counts: Row[Any] | None  # the row in `runs`, if the DAG got as far as writing it


def load_files(
    engine: Engine, paths: Sequence[Path], *, source: str, options: ReadOptions, on_progress: OnProgress
) -> Load:
    """A failed run is returned too, since its good records have been loaded."""
    request = {
        "paths": [str(path.resolve()) for path in paths],
        "source": source,
        "options": options.model_dump(mode="json", exclude_defaults=True),
    }
    with tempfile.NamedTemporaryFile(buffering=0) as file:
        file.write(json.dumps(request).encode())
        run = run_dag(DAG_ID, engine, environment={RUN_INPUT: file.name}, on_progress=on_progress, check=False)
    with engine.connect() as connection:
        counts = connection.execute(
            text("SELECT * FROM causal.runs WHERE dag_id = :dag AND airflow_run_id = :run"),
            {"dag": DAG_ID, "run": run.run_id},
        ).one_or_none()
    if counts and counts.error:
        run.errors.insert(0, counts.error)
    return Load(run, counts)
