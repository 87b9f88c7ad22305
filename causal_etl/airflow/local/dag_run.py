"""Runs a DAG once, in a child process with a throwaway Airflow database, so that no scheduler is needed."""

import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Engine

from causal_etl import settings
from causal_etl.airflow.local.airflow_environment import PYTHON_MODULE, airflow_environment
from causal_etl.airflow.local.processes import child
from causal_etl.errors import UserError
from causal_etl.warehouse.abandoned import attending

SIMPLE_AUTH_MANAGER = "airflow.api_fastapi.auth.managers.simple.simple_auth_manager.SimpleAuthManager"


@dataclass(frozen=True, slots=True, kw_only=True)
class DagRun:
    log: Path
    run_id: str | None = None
    state: str | None = None
    error: str = "Airflow stopped before the end of the run"  # or that of the first task to fail

    def check(self) -> None:
        if self.state != "success":
            raise UserError(f"{self.error.rstrip('.')}. The log is {self.log}")


def run_dag(
    dag_id: str,
    warehouse: Engine,
    *,
    logical_date: datetime | None = None,
    environment: Mapping[str, str] | None = None,
    while_running: Callable[[DagRun], None] = lambda run: None,
    check: bool = True,
) -> DagRun:
    """Run every task once, with no retries. With `check`, a failed run raises its first task's error."""
    log = settings.make_home() / "logs" / f"{dag_id}-{datetime.now(UTC):%Y%m%dT%H%M%S}-{os.getpid()}.log"
    request = {"dag_id": dag_id, "logical_date": logical_date and logical_date.isoformat()}
    with tempfile.TemporaryDirectory(prefix="causal-etl-") as scratch:
        report = Path(scratch, "report.json")
        report.write_text("{}")
        variables = airflow_environment(
            Path(scratch), warehouse, core__auth_manager=SIMPLE_AUTH_MANAGER, core__plugins_folder=Path(scratch, "none")
        )
        command = [*PYTHON_MODULE, "causal_etl.airflow.local.dag_runner", str(report), json.dumps(request)]
        with attending(warehouse) as attend, child(command, {**variables, **(environment or {})}, log) as process:
            while process.returncode is None:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(timeout=0.5)
                run = DagRun(log=log, **json.loads(report.read_text()))
                if run.run_id:
                    attend(run.run_id)
                while_running(run)
    if check:
        run.check()
    return run
