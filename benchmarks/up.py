"""A real scheduler under `causal-etl up`, and what work costs there in CPU seconds of Airflow and PostgreSQL."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

import httpx
import psutil
from sqlalchemy import Engine, text

from causal_etl.airflow.local.ports import LOOPBACK, free_port
from causal_etl.airflow.local.warehouse import embedded_postgres
from causal_etl.airflow.names import GPU_POOL
from causal_etl.warehouse.database import connect

COMMAND = (sys.executable, "-m", "causal_etl")


class Cost(NamedTuple):
    cpu: float
    wall: float


@dataclass(frozen=True, slots=True)
class Up:
    home: Path
    api: httpx.Client
    database: Engine  # Airflow's own. Watching the API would add to the cost.

    def range(self, first: date, last: date) -> Cost:
        days = {"logical_date": None, "conf": {"first_day": str(first), "last_day": str(last)}}
        return cost_of(self.home, lambda: self._run("/dags/causal_news_range/dagRuns", days))

    def backfill(self, first: date, last: date) -> Cost:
        while self._ask("SELECT 1 FROM backfill WHERE completed_at IS NULL"):  # Airflow allows one, and is slow to look
            time.sleep(1)
        days = {"from_date": f"{first}T00:00Z", "to_date": f"{last}T23:59Z"}
        request = {"dag_id": "causal_news_daily", "reprocess_behavior": "completed", **days}
        return cost_of(self.home, lambda: self._run("/backfills", request))

    def set_model_workers(self, count: int) -> None:
        with self.database.begin() as connection:
            connection.execute(
                text("UPDATE slot_pool SET slots = :n WHERE pool = :pool"), {"n": count, "pool": GPU_POOL}
            )

    def wait_for_runs(self) -> None:
        while (states := self._ask("SELECT state FROM dag_run")) != {"success"}:
            if "failed" in states:
                raise RuntimeError("A run failed.")
            time.sleep(0.5)

    def _run(self, endpoint: str, request: object) -> None:
        self.api.post(endpoint, json=request).raise_for_status()
        self.wait_for_runs()

    def _ask(self, query: str) -> set[Any]:
        with self.database.connect() as connection:
            return set(connection.scalars(text(query)))


@contextmanager
def up(home: Path) -> Iterator[Up]:
    port = free_port()
    url = f"http://{LOOPBACK}:{port}"
    with ExitStack() as stack:
        process = subprocess.Popen([*COMMAND, "up", "--port", str(port)], stdout=subprocess.PIPE, text=True)
        stack.enter_context(process)
        stack.callback(process.terminate)
        next(line for line in process.stdout or () if "Ctrl-C" in line)
        api = stack.enter_context(httpx.Client(base_url=f"{url}/api/v2", timeout=120, trust_env=False))
        login = {"username": "analyst", "password": (home / "passwords" / "analyst").read_text().strip()}
        api.headers["Authorization"] = f"Bearer {api.post(f'{url}/auth/token', json=login).json()['access_token']}"
        airflow = Up(home, api, connect(embedded_postgres().url("airflow")))
        stack.callback(airflow.database.dispose)
        airflow.wait_for_runs()  # those that start by themselves
        api.patch("/dags/causal_news_latest", json={"is_paused": True}).raise_for_status()
        yield airflow


def cost_of(home: Path, work: Callable[[], object]) -> Cost:
    cpu, wall = _cpu_seconds(home), time.perf_counter()
    work()
    return Cost(_cpu_seconds(home) - cpu, time.perf_counter() - wall)


def _cpu_seconds(home: Path) -> float:
    """Of every process that we started, living or ended. PostgreSQL's are not among our descendants."""
    server = psutil.Process(int((home / "postgres" / "data" / "postmaster.pid").read_text().split()[0]))
    ours = psutil.Process()
    while True:
        try:
            living = [server, *server.children(), *ours.children(recursive=True)]
            return sum(ours.cpu_times()[2:4]) + sum(sum(process.cpu_times()[:4]) for process in living)
        except psutil.NoSuchProcess:  # its time has just passed to its parent
            continue
