import os
import shutil
import subprocess
import sys
import tempfile
import uuid
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil
import psycopg2
import pytest
from psycopg2 import sql

from causal_etl.airflow.local.ports import LOOPBACK, free_port, is_free
from causal_etl.airflow.local.postgres import Postgres

SHARED = Path(__file__).resolve().parents[2] / "shared"
SLOW_FOLDERS = {"deployment", "pipeline", "sources"}
SLOW_FIXTURES = {"airflow_up", "shared", "tiny_base", "tiny_roberta"}  # a real Airflow, real inputs, training
KEPT_SETTINGS = {"CAUSAL_ETL_CACHE", "CAUSAL_ETL_CONDA_CHANNEL"}


def pytest_configure(config):
    """Cut the tests off from the developer's own warehouse, Airflow and AWS account, before anything is imported."""
    for name in set(os.environ) - KEPT_SETTINGS:
        if name.startswith(("CAUSAL_ETL_", "AIRFLOW_", "AWS_", "PG")):
            del os.environ[name]
    scratch = Path(tempfile.mkdtemp(prefix="causal-etl-tests-"))
    config.add_cleanup(lambda: shutil.rmtree(scratch, ignore_errors=True))
    os.environ.update(
        CAUSAL_ETL_HOME=str(scratch / "home"),
        AIRFLOW_HOME=str(scratch / "airflow"),
        AWS_ACCESS_KEY_ID="testing",
        AWS_SECRET_ACCESS_KEY="testing",
        AWS_DEFAULT_REGION="us-east-1",
        AWS_CONFIG_FILE=os.devnull,
        AWS_EC2_METADATA_DISABLED="true",
        GX_ANALYTICS_ENABLED="false",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark what `make test-quick` leaves out, and share the work well between the processes of `make test`."""
    for item in items:
        if SLOW_FIXTURES & set(item.fixturenames) or item.path.parent.name in SLOW_FOLDERS:
            item.add_marker(pytest.mark.slow)
        # A file stays in one process, with its fixtures. So do all the tests of `up`, which is then started only once.
        item.add_marker(
            pytest.mark.xdist_group("up" if "airflow_up" in item.fixturenames else item.nodeid.split("::")[0])
        )
    items.sort(key=lambda item: "deployment" not in item.path.parts and "airflow_up" not in item.fixturenames)


@pytest.fixture(scope="session")
def shared():
    """Real inputs and corpora, which other people own and so live beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("needs the real inputs and corpora in ../shared")
    return SHARED


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Each test's own CAUSAL_ETL_HOME."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("CAUSAL_ETL_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    """One embedded server for the whole test run."""
    with Postgres(tmp_path_factory.mktemp("postgres")).running() as server:
        execute(server, sql.SQL("ALTER SYSTEM SET fsync = off"))
        execute(server, sql.SQL("SELECT pg_reload_conf()"))
        yield server
    shutil.rmtree(server.folder)


@pytest.fixture(scope="session")
def migrated_template(postgres):
    """Copying a database is several times as quick as migrating one."""
    from causal_etl.warehouse.database import connect
    from causal_etl.warehouse.schema import migrate

    engine = connect(postgres.database("migrated"))
    migrate(engine)
    engine.dispose()
    return "migrated"


@pytest.fixture
def database_url(request, postgres, monkeypatch):
    """A new database, which CAUSAL_ETL_DATABASE_URL also names. It is empty, unless the test uses `engine`."""
    name = f"test_{uuid.uuid4().hex}"
    template = request.getfixturevalue("migrated_template") if "engine" in request.fixturenames else "template1"
    create = sql.SQL("CREATE DATABASE {} TEMPLATE {} STRATEGY file_copy")
    execute(postgres, create.format(sql.Identifier(name), sql.Identifier(template)))
    monkeypatch.setenv("CAUSAL_ETL_DATABASE_URL", postgres.url(name))
    yield postgres.url(name)
    execute(postgres, sql.SQL("DROP DATABASE {} WITH (FORCE)").format(sql.Identifier(name)))


@pytest.fixture
def engine(database_url):
    """The same database, migrated."""
    from causal_etl.airflow.local.warehouse import open_warehouse

    with open_warehouse() as migrated:
        yield migrated


@dataclass
class AirflowUp:
    url: str
    home: Path
    process: subprocess.Popen

    @property
    def warehouse_url(self):
        return Postgres(self.home / "postgres").url("causal")

    def password(self, account):
        return (self.home / "passwords" / account).read_text().strip()

    def client(self, account):
        return sign_in(self.url, account, self.password(account))


@pytest.fixture(scope="session")
def airflow_up(tmp_path_factory):
    """`causal-etl up --demo`, started once for the whole test run. SIGTERM must then leave nothing behind."""
    home, port = tmp_path_factory.mktemp("up"), free_port()
    command = [sys.executable, "-m", "causal_etl", "up", "--demo", "--port", str(port)]
    environment = os.environ | {"CAUSAL_ETL_HOME": str(home)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert any("Ctrl-C" in line for line in process.stdout), f"up did not start; see {home}/demo/logs"
            yield AirflowUp(f"http://{LOOPBACK}:{port}", home / "demo", process)
            started = psutil.Process(process.pid).children(recursive=True)
        finally:
            process.terminate()
    assert process.returncode == 0
    _, alive = psutil.wait_procs(started, timeout=5)
    assert not [each for each in alive if each.status() != psutil.STATUS_ZOMBIE]
    assert is_free(int((home / "demo/postgres/port").read_text()))


@pytest.fixture(scope="session", name="sign_in")
def sign_in_fixture():
    return sign_in


def sign_in(url, account, password):
    """A client of Airflow's REST API."""
    client = httpx.Client(base_url=url, timeout=120, trust_env=False)
    token = client.post("/auth/token", json={"username": account, "password": password}).raise_for_status()
    client.headers["Authorization"] = f"Bearer {token.json()['access_token']}"
    return client


def execute(server, statement):
    with closing(psycopg2.connect(server.url("postgres"))) as connection:
        connection.autocommit = True
        connection.cursor().execute(statement)
