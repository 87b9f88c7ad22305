"""The package as users install it: into a clean environment with no torch, and run far from the checkout."""

import json
import os
import select
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from sqlalchemy import make_url

from causal_etl import settings
from causal_etl.airflow.local.ports import LOOPBACK

PROJECT = ["causal_etl", "causal_models", "dags", "plugins", "sql", ".gitignore", "LICENSE", "README.md"]
# Airflow's constraints pin what was newest on the day of a release, so the day stands in for it.
RELEASED = {"3.3.1": "2026-08-13T00:00:00Z", "3.3.2": "2026-09-18T00:00:00Z"}
PROXIES = ("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY")


def run(*command, check=True, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert not check or result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def uv(*arguments, **options):
    return run(os.environ.get("UV", "uv"), *arguments, **options)


@pytest.fixture(scope="module")
def repository(tmp_path_factory, root):
    """A git repository of the working tree, with no lock file."""
    folder = tmp_path_factory.mktemp("repository")
    run("cp", "-R", *PROJECT, "pyproject.toml", folder, cwd=root)
    git = ["git", "-c", "user.name=tests", "-c", "user.email=tests@localhost", "-c", "core.compression=0"]
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message=Snapshot"]):
        run(*git, *command, cwd=folder)
    yield folder
    shutil.rmtree(folder)


@contextmanager
def environment(folder, *installs):
    uv("venv", "--python", sys.executable, folder, cwd=folder)
    for arguments in installs:
        uv("pip", "install", "--python", folder, *arguments, cwd=folder)
    yield folder / "bin"
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def newest(tmp_path_factory, repository):
    """From a git URL, with the newest versions that the bounds allow."""
    with environment(tmp_path_factory.mktemp("newest"), [f"git+{repository.as_uri()}"]) as programs:
        yield programs


@pytest.fixture(scope="module")
def lowest(tmp_path_factory, repository):
    """From a wheel, with every dependency at its floor, and theirs as they were when that Airflow came out."""
    uv("build", "--wheel", cwd=repository)
    floors = ["--resolution=lowest-direct", f"--exclude-newer={RELEASED['3.3.1']}", "-r", repository / "pyproject.toml"]
    wheel = ["--no-deps", *repository.glob("dist/*.whl")]
    with environment(tmp_path_factory.mktemp("lowest"), floors, wheel) as programs:
        yield programs


@pytest.mark.parametrize("airflow", RELEASED)
def test_it_resolves_among_the_versions_that_an_airflow_release_was_pinned_to(root, airflow, tmp_path):
    as_then = [f"--exclude-newer={RELEASED[airflow]}", "--python", sys.executable]
    pins = uv("pip", "compile", "--all-extras", *as_then, root / "pyproject.toml", cwd=tmp_path)
    assert f"apache-airflow=={airflow}" in pins.splitlines()


@pytest.mark.parametrize("versions", ["newest", "lowest"])
def test_the_demo_runs_outside_the_checkout_and_tells_nobody(request, versions, engine, tmp_path, home):
    programs, user = request.getfixturevalue(versions), tmp_path / "user"
    user.mkdir()
    shutil.copyfile(Path(__file__).with_name("watch_sockets.py"), tmp_path / "sitecustomize.py")
    with socket.create_server((LOOPBACK, 0)) as proxy:  # for compiled libraries, which Python's hook cannot see
        unset = ("XDG_", "HF_", "ORT_", "GX_", "NO_PROXY")
        variables = {name: value for name, value in os.environ.items() if not name.upper().startswith(unset)}
        variables |= dict.fromkeys(PROXIES, f"http://{LOOPBACK}:{proxy.getsockname()[1]}")
        variables |= {"HOME": str(user), "PYTHONPATH": str(tmp_path), "CAUSAL_ETL_CACHE": str(settings.cache())}
        output = run(programs / "causal-etl", "demo", cwd=user, env=variables)
        assert select.select([proxy], [], [], 0)[0] == []

    assert "41 read = 38 new + 0 unchanged + 3 quarantined" in output
    assert "not_english" in output
    assert "tariffs" in output.partition("What moved Brambleford")[2]
    assert len({"BRMF", "DNMW", "HLVN", "KRDL", "QLMK", "TRNW"} & set(output.split())) >= 4
    assert (tmp_path / "outside.log").read_text() == ""
    assert [path for path in user.rglob("*") if path.is_file()] == []
    assert not (home / "demo/postgres/data/postmaster.pid").exists()
    with engine.connect() as connection:  # the user's own warehouse
        assert connection.exec_driver_sql("SELECT count(*) FROM causal.documents").scalar() == 0


def test_the_dags_drop_into_a_stock_airflow(lowest, database_url, tmp_path, home, monkeypatch):
    programs, url = lowest, make_url(database_url)
    connection = {"conn_type": "postgres", "host": url.host, "port": url.port, "schema": url.database}
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CAUSAL_ETL_DATABASE_URL")
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("AIRFLOW_HOME", str(tmp_path))
    monkeypatch.setenv("AIRFLOW__CORE__LOAD_EXAMPLES", "false")
    Path(home, "sources.toml").write_text(f'[sources.news]\ntype = "folder"\npath = "{settings.SAMPLES}"')
    run(programs / "airflow", "db", "migrate")

    def failed_checks():
        lines = run(programs / "causal-etl", "preflight", check=False).splitlines()
        assert len(lines) == 10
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
