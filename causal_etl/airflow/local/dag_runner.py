"""The child process of `run_dag`: runs the DAG with Airflow's own in-process runner, and reports in a file."""

import gc
import json
import os
import sys
from datetime import datetime
from pathlib import Path
from typing import Any

import pluggy

listener = pluggy.HookimplMarker("airflow")


class Report:
    """An Airflow listener that keeps the fields of a `DagRun` in a file. The first value of each field stands."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._fields: dict[str, object] = {}

    def add(self, **fields: object) -> None:
        self._fields = fields | self._fields
        draft = self._path.with_suffix(".new")
        draft.write_text(json.dumps(self._fields))
        draft.replace(self._path)

    @listener
    def on_task_instance_running(self, task_instance: Any) -> None:
        self.add(run_id=task_instance.run_id)

    @listener
    def on_task_instance_failed(self, task_instance: Any, error: object) -> None:
        self.add(error=f"Task {task_instance.task_id} failed: {error}")


def run(report: Report, *, dag_id: str, logical_date: str | None) -> None:
    gc.set_threshold(100_000)  # imports make a million objects and no garbage
    from airflow import settings
    from airflow.dag_processing.dagbag import DagBag
    from airflow.sdk.listener import get_listener_manager
    from airflow.utils.db import initdb
    from sqlalchemy import event

    event.listen(settings.engine, "connect", lambda connection, _: connection.execute("PRAGMA synchronous = OFF"))
    initdb()
    bag = DagBag()
    if dag_id not in bag.dags:
        causes = [trace.strip().rpartition("\n")[2] for trace in bag.import_errors.values()]
        report.add(error=f"Airflow could not load {dag_id}: {'; '.join(causes) or 'there is no such DAG'}")
        return
    dag = bag.dags[dag_id]
    for task in dag.tasks:
        task.retries = 0  # someone is waiting, and running the command again takes up only what is missing
    get_listener_manager().add_listener(report)
    result = dag.test(logical_date=datetime.fromisoformat(logical_date) if logical_date else None)
    report.add(state=result.state)


if __name__ == "__main__":
    run(Report(Path(sys.argv[1])), **json.loads(sys.argv[2]))
    sys.stdout.flush()
    os._exit(0)  # unloading Airflow takes seconds, and its database is thrown away
