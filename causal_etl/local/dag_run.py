"""Runs a DAG once, in a child process with a throwaway Airflow database, so that no scheduler is needed."""

import json
import os
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Engine

from causal_etl import settings
from causal_etl.errors import UserError
from causal_etl.local.airflow_environment import PYTHON_MODULE, airflow_environment
from causal_etl.local.processes import child

OnProgress = Callable[[str, int, int], None]  # a task's id, its batches done, and its batches in all


@dataclass(slots=True, kw_only=True)
class DagRun:
    log: Path
    run_id: str | None = None
    state: str | None = None
    errors: list[str] = field(default_factory=list)

    def check(self) -> None:
        if self.state != "success":
            cause = self.errors[0].rstrip(".") if self.errors else "Airflow stopped before the end of the run"
            raise UserError(f"{cause}. The log is {self.log}")


def run_dag(
    dag_id: str,
    warehouse: Engine,
    *,
    conf: Mapping[str, object] | None = None,
    logical_date: datetime | None = None,
    environment: Mapping[str, str] | None = None,
    on_progress: OnProgress = lambda task, done, total: None,
    check: bool = True,
) -> DagRun:
    """Run every task once, with no retries. With `check`, a failed run raises its first task's error."""
    run = DagRun(log=settings.home() / "logs" / f"{dag_id}-{datetime.now(UTC):%Y%m%dT%H%M%S}-{os.getpid()}.log")
    request = {"dag_id": dag_id, "conf": conf, "logical_date": logical_date and logical_date.isoformat()}
    reader, writer = os.pipe()
    command = [*PYTHON_MODULE, "causal_etl.local.dag_runner", str(writer), json.dumps(request)]
    with tempfile.TemporaryDirectory(prefix="causal-etl-") as scratch, os.fdopen(reader) as events:
        variables = airflow_environment(
            Path(scratch),
            warehouse,
            core__auth_manager="airflow.api_fastapi.auth.managers.simple.simple_auth_manager.SimpleAuthManager",
            core__plugins_folder=Path(scratch) / "plugins",
        )
        with child(command, {**variables, **(environment or {})}, run.log, pass_fds=[writer]):
            os.close(writer)
            for line in events:
                match json.loads(line):
                    case {"run_id": run_id, "task": task, "done": done, "total": total}:
                        run.run_id = run_id
                        on_progress(task, done, total)
                    case {"error": error}:
                        run.errors.append(error)
                    case {"state": state}:
                        run.state = state
                        break
    if check:
        run.check()
    return run
