"""The embedded PostgreSQL: started by the first command that needs it, stopped by the last one to leave."""

import fcntl
import os
import pwd
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
import psycopg2
from filelock import FileLock
from psycopg2 import sql

from causal_etl.airflow.local import programs
from causal_etl.airflow.local.passwords import stored_secret
from causal_etl.airflow.local.ports import LOOPBACK, free_port, is_free
from causal_etl.errors import UserError

MAJOR_VERSION = 17  # a data folder opens with no other
SUPERUSER = "causal"

_LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
_CONFIGURATION = {
    "listen_addresses": LOOPBACK,
    "unix_socket_directories": "",
    "timezone": "UTC",
    "max_connections": "200",
    "shared_buffers": "256MB",
    "work_mem": "32MB",
    "random_page_cost": "1.1",
    "jit": "off",
}


def program(name: str) -> Path:
    return programs.install("postgresql", MAJOR_VERSION) / name


class Postgres:
    """A password-protected server on loopback, with all of its state in `folder`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._data = folder / "data"
        self._port_file = folder / "port"

    @contextmanager
    def running(self) -> Iterator["Postgres"]:
        self.folder.mkdir(parents=True, exist_ok=True)
        with (self.folder / "users.lock").open("a") as users:
            fcntl.flock(users, fcntl.LOCK_SH)  # shared, which a FileLock cannot be
            try:
                with self._turn():
                    self.start()
                yield self
            finally:
                with self._turn(), suppress(BlockingIOError):
                    fcntl.flock(users, fcntl.LOCK_UN)
                    fcntl.flock(users, fcntl.LOCK_EX | fcntl.LOCK_NB)  # fails while another command uses the server
                    self.stop()

    def database(self, name: str) -> str:
        """The URL of a database, which is created if it is new."""
        with self._turn(), closing(psycopg2.connect(self.url("postgres"))) as connection:
            connection.autocommit = True
            cursor = connection.cursor()
            cursor.execute("SELECT FROM pg_database WHERE datname = %s", [name])
            if not cursor.rowcount:
                cursor.execute(sql.SQL("CREATE DATABASE {}").format(sql.Identifier(name)))
        return self.url(name)

    def url(self, database: str) -> str:
        return f"postgresql://{SUPERUSER}:{self._password()}@{LOOPBACK}:{self._port_file.read_text()}/{database}"

    def start(self) -> None:
        if not self._data.exists():
            self._initialise()
        if not self._is_running():
            # PostgreSQL would take a killed server's id for a live one too. It still refuses to join one's orphans.
            with suppress(FileNotFoundError):
                _disown(self._data / "postmaster.pid")
            # The port is kept between starts, so that saved connections go on working.
            if not (self._port_file.exists() and is_free(int(self._port_file.read_text()))):
                self._port_file.write_text(str(free_port()))
            options = f"--options=-p {self._port_file.read_text()}"
            _check(_run("pg_ctl", self._data, "start", "--log=server.log", "--timeout=600", options), self._data)

    def stop(self) -> None:
        if self._is_running():
            _check(_run("pg_ctl", self._data, "stop", "--mode=fast"), self._data)

    def _is_running(self) -> bool:
        """pg_ctl takes any process with the recorded id for the server, even a killed one that is not yet reaped."""
        try:
            server = psutil.Process(int((self._data / "postmaster.pid").read_text().partition("\n")[0]))
            return server.status() != psutil.STATUS_ZOMBIE and server.name() == "postgres"
        except (FileNotFoundError, ValueError, psutil.NoSuchProcess):
            return False

    def _turn(self) -> FileLock:
        return FileLock(self.folder / "turn.lock")

    def _password(self) -> str:
        return stored_secret(self.folder / "password")

    def _initialise(self) -> None:
        draft = self._data.with_suffix(".new")  # an interrupted start leaves no half-made data folder
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        with tempfile.NamedTemporaryFile(dir=program("initdb").parents[2], buffering=0) as password:
            password.write(self._password().encode())
            if owner := _owner():
                for path in (draft, password.name):
                    os.chown(path, owner.pw_uid, owner.pw_gid)
            login = [f"--username={SUPERUSER}", f"--pwfile={password.name}", "--auth=scram-sha-256"]
            configuration = [f"--set={name}={value}" for name, value in _CONFIGURATION.items()]
            _check(_run("initdb", draft, *login, *configuration, "--encoding=UTF8", f"--locale={_LOCALE}"), draft)
        draft.rename(self._data)


def _disown(pid_file: Path) -> None:
    """Put an id that no process can have in the place of the server's, and keep the file's other lines."""
    if rest := pid_file.read_text().partition("\n")[2]:
        pid_file.write_text(f"{2**31 - 1}\n{rest}")


def _owner() -> pwd.struct_passwd | None:
    """Who runs the server in place of root, which PostgreSQL refuses."""
    return pwd.getpwnam("nobody") if os.geteuid() == 0 else None


def _run(name: str, data: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    owner = _owner()
    identity: dict[str, Any] = {"user": owner.pw_uid, "group": owner.pw_gid, "extra_groups": []} if owner else {}
    # By way of its working directory, the server reaches its own folder even inside one that is closed to it.
    path = "/proc/self/cwd" if owner and sys.platform == "linux" else str(data)
    try:
        return subprocess.run(
            [program(name), *arguments],
            cwd=data,
            env={"PATH": os.defpath, "PGDATA": path, "LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            start_new_session=True,  # Ctrl-C is for the command, which then stops things in order
            **identity,
        )
    except PermissionError as error:
        raise UserError(
            f"PostgreSQL's user may not run {program(name)}. Set CAUSAL_ETL_CACHE to a folder that every user can read."
        ) from error


def _check(result: subprocess.CompletedProcess[str], data: Path) -> None:
    if result.returncode:
        log = data / "server.log"
        hint = f" See {log}." if log.exists() else ""
        raise UserError(f"The embedded PostgreSQL failed: {result.stderr.strip()}{hint}")
