"""The child process of `run_dag`: runs the DAG with Airflow's own in-process runner and reports to its parent."""

import gc
import json
import os
import sys
from datetime import datetime
from typing import Any

gc.disable()  # Airflow's imports make a million objects and no garbage

from airflow import settings  # noqa: E402
from airflow.dag_processing.dagbag import DagBag  # noqa: E402
from airflow.listeners import hookimpl  # noqa: E402
from airflow.models.taskinstance import TaskInstance  # noqa: E402
from airflow.sdk.listener import get_listener_manager  # noqa: E402
from airflow.utils.db import initdb  # noqa: E402
from airflow.utils.session import create_session  # noqa: E402
from sqlalchemy import event, func, select  # noqa: E402


class Reporter:
    """An Airflow listener that writes one JSON line for each event."""

    def __init__(self, descriptor: int) -> None:
        self._pipe = os.fdopen(descriptor, "w")

    def send(self, **fields: object) -> None:
        print(json.dumps(fields), file=self._pipe, flush=True)

    @hookimpl
    def on_task_instance_running(self, task_instance: Any) -> None:
        counts = select(func.count(TaskInstance.end_date), func.count()).filter_by(task_id=task_instance.task_id)
        with create_session(scoped=False) as session:
            done, total = session.execute(counts).one()
        self.send(run_id=task_instance.run_id, task=task_instance.task_id, done=done, total=total)

    @hookimpl
    def on_task_instance_failed(self, task_instance: Any, error: object) -> None:
        self.send(error=f"Task {task_instance.task_id} failed: {error}")


def run(reporter: Reporter, *, dag_id: str, conf: dict[str, Any] | None, logical_date: str | None) -> None:
    event.listen(settings.engine, "connect", lambda connection, _: connection.execute("PRAGMA synchronous = OFF"))
    initdb()
    bag = DagBag()
    if dag_id not in bag.dags:
        reporter.send(error=f"Airflow could not load {dag_id}: {bag.import_errors or 'no such DAG'}")
        return
    dag = bag.dags[dag_id]
    for task in dag.tasks:
        task.retries = 0  # someone is waiting, and running the command again takes up only what is missing
    get_listener_manager().add_listener(reporter)
    gc.freeze()
    gc.enable()
    result = dag.test(run_conf=conf, logical_date=datetime.fromisoformat(logical_date) if logical_date else None)
    reporter.send(state=result.state)


if __name__ == "__main__":
    run(Reporter(int(sys.argv[1])), **json.loads(sys.argv[2]))
