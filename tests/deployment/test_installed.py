"""The package as users install it: into a clean environment with no torch, and run far from the checkout."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from sqlalchemy import make_url

from causal_etl import settings

PROJECT = ["causal_etl", "causal_models", "dags", "plugins", "sql", ".gitignore", "LICENSE", "README.md"]


def run(*command, check=True, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert not check or result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def uv(*arguments, **options):
    return run(os.environ.get("UV", "uv"), *arguments, **options)


@pytest.fixture(scope="module")
def repository(tmp_path_factory, root):
    """A git repository of the working tree."""
    folder = tmp_path_factory.mktemp("repository")
    run("cp", "-R", *PROJECT, "pyproject.toml", "uv.lock", folder, cwd=root)
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message=Snapshot"]):
        run("git", "-c", "user.name=tests", "-c", "user.email=tests@localhost", *command, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def installed(tmp_path_factory, repository):
    """Installs the package from a wheel or a git URL beside its locked dependencies, and gives their `bin` folder."""
    venv = tmp_path_factory.mktemp("clean") / "venv"
    environment = os.environ | {"UV_PROJECT_ENVIRONMENT": str(venv), "VIRTUAL_ENV": str(venv)}
    uv("sync", "--frozen", "--no-dev", "--no-install-project", cwd=repository, env=environment)
    uv("build", "--wheel", cwd=repository)
    origins = {"wheel": next(repository.glob("dist/*.whl")), "git": f"git+{repository.as_uri()}"}

    def install(origin):
        uv("pip", "install", "--reinstall-package=causal-news-etl", origins[origin], cwd=venv, env=environment)
        return venv / "bin"

    yield install
    shutil.rmtree(venv)


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_demo_runs_outside_the_checkout(installed, origin, engine, tmp_path, home):
    output = run(installed(origin) / "causal-etl", "demo", cwd=tmp_path)

    assert "41 read = 38 new + 0 unchanged + 3 quarantined" in output
    assert "not_english" in output
    assert len({"BRMF", "DNMW", "HLVN", "KRDL", "QLMK", "TRNW"} & set(output.split())) >= 5
    assert not (home / "demo/postgres/data/postmaster.pid").exists()
    with engine.connect() as connection:  # the user's own warehouse
        assert connection.exec_driver_sql("SELECT count(*) FROM causal.documents").scalar() == 0


def test_the_dags_drop_into_a_stock_airflow(installed, database_url, tmp_path, home, monkeypatch):
    programs, url = installed("wheel"), make_url(database_url)
    connection = {"conn_type": "postgres", "host": url.host, "port": url.port, "schema": url.database}
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CAUSAL_ETL_DATABASE_URL")
    monkeypatch.setenv("AIRFLOW_HOME", str(tmp_path))
    monkeypatch.setenv("AIRFLOW__CORE__LOAD_EXAMPLES", "false")
    Path(home, "sources.toml").write_text(f'[sources.news]\ntype = "folder"\npath = "{settings.SAMPLES}"')
    run(programs / "airflow", "db", "migrate")

    def failed_checks():
        lines = run(programs / "causal-etl", "preflight", check=False).splitlines()
        assert len(lines) == 8
        return {line.split()[1]: line for line in lines if not line.startswith("ok")}

    before = failed_checks()
    assert "causal-etl setup" in before["pools"]
    assert "--install-files" in before["dags"]
    assert "causal_warehouse" in before["warehouse"]

    login = json.dumps(connection | {"login": url.username, "password": url.password})
    run(programs / "airflow", "connections", "add", "causal_warehouse", "--conn-json", login)
    run(programs / "causal-etl", "setup", "--install-files")
    run(programs / "airflow", "dags", "test", "causal_news_latest")

    assert failed_checks() == {}
    monkeypatch.setenv("CAUSAL_ETL_DATABASE_URL", database_url)
    assert "True" in run(programs / "causal-etl", "sql", "select count(*) > 20 from cause_effects")
