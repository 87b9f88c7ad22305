import os
import shutil
import tempfile
import uuid
from contextlib import closing
from pathlib import Path

import psycopg2
import pytest
from psycopg2 import sql

from causal_etl.local.postgres import Postgres

SHARED = Path(__file__).resolve().parents[2] / "shared"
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


@pytest.fixture
def database_url(postgres, monkeypatch):
    """A new, empty database, which CAUSAL_ETL_DATABASE_URL also names."""
    name = f"test_{uuid.uuid4().hex}"
    url = postgres.database(name)
    monkeypatch.setenv("CAUSAL_ETL_DATABASE_URL", url)
    yield url
    execute(postgres, sql.SQL("DROP DATABASE {} WITH (FORCE)").format(sql.Identifier(name)))


@pytest.fixture
def engine(database_url):
    """The same database, migrated."""
    from causal_etl.local.warehouse import open_warehouse

    with open_warehouse() as migrated:
        yield migrated


def execute(server, statement):
    with closing(psycopg2.connect(server.url("postgres"))) as connection:
        connection.autocommit = True
        connection.cursor().execute(statement)
