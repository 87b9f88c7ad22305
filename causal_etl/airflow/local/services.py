"""Airflow's API server, scheduler and DAG processor, on loopback, beside the embedded PostgreSQL."""

import logging
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
from filelock import FileLock, Timeout
from sqlalchemy import Engine

from causal_etl import settings
from causal_etl.airflow.accounts import ACCOUNTS, FAB_AUTH_MANAGER, password_variable
from causal_etl.airflow.local.airflow_environment import PYTHON_MODULE, airflow_environment
from causal_etl.airflow.local.passwords import stored_secret
from causal_etl.airflow.local.ports import LOOPBACK, is_free
from causal_etl.airflow.local.processes import child, last_line
from causal_etl.airflow.local.warehouse import embedded_postgres
from causal_etl.errors import UserError

log = logging.getLogger(__name__)

START_SECONDS = 600


@dataclass(frozen=True, slots=True)
class Services:
    url: str
    processes: dict[str, "subprocess.Popen[bytes]"]

    def check(self) -> None:
        for name, process in self.processes.items():
            if process.poll() is not None:
                raise UserError(f"Airflow's {name} stopped: {last_line(_log(name))} (from {_log(name)})")

    def watch(self) -> None:
        while True:
            self.check()
            time.sleep(1)


def password_file(account: str) -> Path:
    return settings.home() / "passwords" / account


def check_can_start(port: int) -> None:
    with _only_up():
        if not is_free(port):
            raise UserError(f"Port {port} is in use. Choose another with --port.")


@contextmanager
def running_airflow(warehouse: Engine, port: int) -> Iterator[Services]:
    """Airflow, set up and ready to take a backfill."""
    check_can_start(port)
    with _only_up(), embedded_postgres().running() as postgres, ExitStack() as stack:
        services = Services(f"http://{LOOPBACK}:{port}", {})
        environment = _environment(warehouse, postgres.database("airflow"), port)
        log.info("Setting up Airflow")
        _set_up(environment)
        log.info("Starting Airflow")

        def start(name: str, *module_and_arguments: str) -> None:
            command = [*PYTHON_MODULE, *module_and_arguments]
            services.processes[name] = stack.enter_context(child(command, environment, _log(name)))

        start("housekeeping", "causal_etl.airflow.housekeeping")
        start("api-server", "airflow", "api-server")
        start("dag-processor", "airflow", "dag-processor")
        _wait_until_healthy(services, "dag_processor")
        # Last in and first out, since its tasks need the API server.
        start("scheduler", "causal_etl.airflow.preloaded", "scheduler", "--skip-serve-logs")
        _wait_until_healthy(services, "scheduler")
        try:
            yield services
        finally:
            log.info("Stopping Airflow")


@contextmanager
def saved_connections(warehouse: Engine) -> Iterator[None]:
    """Let this process, before it imports Airflow, see the connections saved in the UI of `causal-etl up`."""
    if not (settings.home() / "airflow" / "fernet-key").exists():
        yield
        return
    with embedded_postgres().running() as postgres:
        os.environ.update(_environment(warehouse, postgres.database("airflow"), port=0))
        yield


def _environment(warehouse: Engine, metadata_url: str, port: int) -> dict[str, str]:
    airflow_home = settings.home() / "airflow"
    return airflow_environment(
        airflow_home,
        warehouse,
        database__sql_alchemy_conn=metadata_url.replace("postgresql:", "postgresql+psycopg2:", 1),
        core__auth_manager=FAB_AUTH_MANAGER,
        core__executor="LocalExecutor",
        core__parallelism=4,
        core__mp_start_method="fork" if sys.platform == "linux" else "",  # so that tasks inherit what is preloaded
        core__dags_are_paused_at_creation=False,
        core__fernet_key=stored_secret(airflow_home / "fernet-key", size=32),
        api__host=LOOPBACK,
        api__port=port,
        api__base_url=f"http://{LOOPBACK}:{port}",
        api__workers=1,
        api__secret_key=stored_secret(airflow_home / "session-key", size=32),
        api_auth__jwt_secret=stored_secret(airflow_home / "token-key", size=64),
        dag_processor__parsing_processes=1,
        dag_processor__min_file_process_interval=600,
        dag_processor__dag_file_processor_timeout=180,
    )


def _set_up(environment: dict[str, str]) -> None:
    passwords = {password_variable(account): stored_secret(password_file(account)) for account in ACCOUNTS}
    command = [*PYTHON_MODULE, "causal_etl", "setup", "--migrate-airflow"]
    with child(command, environment | passwords, _log("setup")) as process:
        if process.wait():
            raise UserError(f"Setting up Airflow failed: {last_line(_log('setup'))} (from {_log('setup')})")


def _wait_until_healthy(services: Services, component: str) -> None:
    deadline = time.monotonic() + START_SECONDS
    with httpx.Client(base_url=services.url, trust_env=False) as client:
        while not _is_healthy(client, component):
            services.check()
            if time.monotonic() > deadline:
                raise UserError(f"Airflow did not start in {START_SECONDS} seconds. See {_log('scheduler').parent}.")
            time.sleep(0.5)


def _is_healthy(client: httpx.Client, component: str) -> bool:
    try:
        health = client.get("/api/v2/monitor/health").raise_for_status().json()
    except httpx.HTTPError:
        return False
    return bool(health[component]["status"] == "healthy")


@contextmanager
def _only_up() -> Iterator[None]:
    try:
        lock = FileLock(settings.make_home() / "airflow" / "up.lock").acquire(blocking=False)
    except Timeout:
        raise UserError(
            f"`causal-etl up` is already running for {settings.home()}. Use that one, or stop it first."
        ) from None
    with lock:
        yield


def _log(name: str) -> Path:
    return settings.home() / "logs" / f"{name}.log"
