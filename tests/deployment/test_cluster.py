"""The commands and environments of docker-compose.yml, run as real processes on loopback, each in its own folder."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

import boto3
import httpx
import pytest
from sqlalchemy import make_url, text

import causal_models
from causal_etl import settings
from causal_etl.airflow.local import processes, programs
from causal_etl.airflow.local.ports import LOOPBACK, free_port
from causal_etl.airflow.local.postgres import Postgres
from causal_etl.airflow.names import DAG_IDS
from causal_etl.warehouse.database import connect
from tests.readers.test_filings import submission
from tests.sources.conftest import rss, site  # noqa: F401  (fixtures)

PATIENCE_SECONDS = 900
SHORT_TURNS = "from causal_etl.pipeline import turns; turns.TURN_SECONDS, turns.PAUSE_SECONDS = 0, 15"


class Cluster:
    def __init__(self, folder, root, config, postgres_port):
        self.folder, self.root, self.config = folder, root, config
        self.ports = {name: free_port() for name in ("s3", "valkey", "api-server")}
        self.url = f"http://{LOOPBACK}:{self.ports['api-server']}"
        self.running = {}
        self._moved = {
            "postgres:5432": f"{LOOPBACK}:{postgres_port}",
            "s3:8333": f"{LOOPBACK}:{self.ports['s3']}",
            "valkey:6379": f"{LOOPBACK}:{self.ports['valkey']}",
            "http://api-server:8080": self.url,
            "/opt/causal-etl": str(root),
            "/etc/causal-etl": str(folder),
            "/etc/valkey.conf": str(folder / "valkey.conf"),
        }
        (folder / "valkey.conf").write_text(config["configs"]["valkey"]["content"])
        shutil.copytree(root / "docker", folder, dirs_exist_ok=True)
        self.sources = folder / "sources.toml"
        (folder / "python").mkdir()
        (folder / "python/sitecustomize.py").write_text(SHORT_TURNS)
        self._programs = [programs.install("valkey-server", 9), programs.install("seaweedfs", 4)]

    def environment(self, service):
        own = self.folder / service
        own.mkdir(exist_ok=True)
        path = os.pathsep.join(map(str, [Path(sys.executable).parent, *self._programs, os.defpath]))
        declared = {name: self._move(value) for name, value in self.config["services"][service]["environment"].items()}
        folders = {"AIRFLOW_HOME": f"{own}/airflow", "CAUSAL_ETL_HOME": f"{own}/home", "TMPDIR": str(own)}
        ours = {"PATH": path, "PYTHONPATH": os.pathsep.join([str(self.folder / "python"), str(self.root)])}
        return os.environ | declared | folders | ours

    def start(self, service, *options, entrypoint=()):
        command = [*entrypoint, *map(self._move, self.config["services"][service]["command"]), *options]
        stack = ExitStack()
        process = stack.enter_context(
            processes.child(command, self.environment(service), self.folder / f"{service}.log")
        )
        self.running[service] = process, stack

    def start_worker(self, service):
        self.start(service, "--skip-serve-logs", f"--celery-hostname={service}")

    def stop(self, service):
        with patch.object(processes, "GRACE_SECONDS", 0.5):  # nothing here is worth waiting for
            self.running.pop(service)[1].close()

    def run(self, service, *command):
        command = command or [*map(self._move, self.config["services"][service]["command"])]
        return subprocess.run(command, env=self.environment(service), stdout=subprocess.PIPE, text=True)

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            stopped = [service for service, (process, _) in self.running.items() if process.poll() is not None]
            assert not stopped and time.monotonic() < deadline, f"Stopped: {stopped}. The logs are in {self.folder}."
            time.sleep(1)

    def listens(self, service):
        with socket.socket() as client:
            return client.connect_ex((LOOPBACK, self.ports[service])) == 0

    def tasks_run_by(self, service):
        return {log.name.removeprefix("task_id=") for log in (self.folder / service).glob("airflow/logs/*/*/task_id=*")}

    def _move(self, value):
        for in_compose, here in self._moved.items():
            value = value.replace(in_compose, here)
        return value


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, root, compose, sign_in):
    folder = tmp_path_factory.mktemp("cluster")
    with Postgres(folder / "postgres").running() as postgres:
        url = make_url(postgres.database("airflow"))
        config = compose("--profile=*", POSTGRES_PASSWORD=url.password)
        cluster = Cluster(folder, root, config, url.port)
        cluster.airflow = connect(postgres.url("airflow"))
        cluster.warehouse = connect(postgres.database("causal"))
        try:
            start_stores(cluster)
            start_airflow(cluster, sign_in)
            yield cluster
        finally:
            for service in reversed(list(cluster.running)):
                cluster.stop(service)
            cluster.warehouse.dispose()
            cluster.airflow.dispose()


def start_stores(cluster):
    cluster.start(
        "valkey", "--bind", LOOPBACK, "--port", str(cluster.ports["valkey"]), "--dir", cluster.folder / "valkey"
    )
    inner = ("master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc")
    ports = [f"-{name}={free_port()}" for name in (*inner, "s3.port.grpc")]
    here = [f"-dir={cluster.folder / 's3'}", f"-s3.ip.bind={LOOPBACK}", f"-s3.port={cluster.ports['s3']}"]
    cluster.start("s3", *ports, *here, entrypoint=["weed"])
    cluster.wait_until(lambda: cluster.listens("s3"))
    cluster.run("setup").check_returncode()

    keys = cluster.environment("setup")
    cluster.s3 = boto3.client(
        "s3",
        endpoint_url=keys["AWS_ENDPOINT_URL_S3"],
        aws_access_key_id=keys["AWS_ACCESS_KEY_ID"],
        aws_secret_access_key=keys["AWS_SECRET_ACCESS_KEY"],
    )
    for sample in settings.SAMPLES.iterdir():
        cluster.s3.upload_file(sample, "causal", f"incoming/{sample.name}")


def start_airflow(cluster, sign_in):
    cluster.start("api-server", "--host", LOOPBACK, "--port", str(cluster.ports["api-server"]))
    cluster.start("dag-processor")
    cluster.start_worker("worker")
    cluster.start_worker("cpu-model-worker")
    cluster.wait_until(lambda: cluster.listens("api-server"))
    cluster.analyst = sign_in(cluster.url, "analyst", cluster.environment("setup")["CAUSAL_ETL_ANALYST_PASSWORD"])
    cluster.start("scheduler", "--skip-serve-logs")
    for dag_id in ("causal_news_latest", "causal_news_daily", "causal_cleanup"):  # which start by themselves
        wait_for_runs(cluster, dag_id)
    for dag_id in ("causal_news_latest", "causal_news_daily"):  # or the clock might start one in the middle of a test
        set_paused(cluster, dag_id, True)


def set_paused(cluster, dag_id, paused):
    cluster.analyst.patch(f"/api/v2/dags/{dag_id}", json={"is_paused": paused}).raise_for_status()


def wait_for_runs(cluster, dag_id, count=1):
    def finished():
        states = [run["state"] for run in cluster.analyst.get(f"/api/v2/dags/{dag_id}/dagRuns").json()["dag_runs"]]
        assert "failed" not in states, f"The logs are in {cluster.folder}."
        return len(states) >= count and set(states) == {"success"}

    cluster.wait_until(finished)


def query(cluster, statement, **parameters):
    with cluster.warehouse.connect() as connection:
        return connection.execute(text(statement), parameters).all()


def check_rows(cluster, model):
    """The warehouse holds exactly what the model finds when it runs alone. Gives the documents that it has done."""
    done = "SELECT extraction_id, text FROM causal.documents JOIN causal.extractions e USING (document_id) "
    texts = dict(query(cluster, done + "WHERE e.model_version = :version", version=model.version))
    found = model.tag(list(texts.values()), model.classify(list(texts.values())))
    expected = [(id_, each.cause, each.effect) for id_, row in zip(texts, found, strict=True) for each in row]
    loaded = "SELECT extraction_id, cause, effect FROM causal.relations WHERE extraction_id = ANY (:ids)"
    assert sorted(map(tuple, query(cluster, loaded, ids=list(texts)))) == sorted(expected)
    return texts


def test_two_workers_give_the_rows_that_the_model_gives_alone(cluster):
    assert len(check_rows(cluster, causal_models.load("fast"))) == 38
    assert len(query(cluster, "SELECT FROM causal.cause_effects")) > 30


def test_each_worker_served_its_own_queue_and_kept_no_data(cluster):
    assert cluster.tasks_run_by("cpu-model-worker") == {"classify", "extract", "clean_model_worker"}
    assert cluster.tasks_run_by("worker") & {"ingest", "classify", "extract", "load"} == {"ingest", "load"}
    assert not [file for file in cluster.folder.glob("*/home/**/*") if file.is_file()]
    assert cluster.s3.list_objects_v2(Bucket="causal", Prefix="raw/")["KeyCount"] == 4


def test_the_store_refuses_anonymous_requests(cluster):
    url = f"{cluster.s3.meta.endpoint_url}/causal/incoming/headlines.csv"
    assert httpx.get(url, trust_env=False).status_code == 403


def test_a_range_takes_in_s3_and_edgar_in_turns_and_notes_the_feed(cluster, site, rss):  # noqa: F811
    quarter, filing = "/Archives/edgar/daily-index/2024/QTR1/", "edgar/data/42/0000000042-24-000007.txt"
    site.serve(quarter, '<a href="master.20240102.idx">index</a>')
    site.serve(f"{quarter}master.20240102.idx", f"42|ACME CORP|8-K|20240102|{filing}\n")
    site.serve(
        f"/Archives/{filing}", submission(("EX-99.1", "Sales fell 5% because demand weakened.")) + "</SEC-DOCUMENT>"
    )
    feed = site.serve("/feed", rss(("1", "Profit rose because costs fell", "", "")))
    cluster.s3.put_object(
        Bucket="causal", Key="days/2024-01-03/a.csv", Body="date,text\n2024-01-03,Oil rose on a strike."
    )
    declared = cluster.sources.read_text()
    cluster.sources.write_text(f"""
        sources.sec = {{ type = "edgar", base_url = "{site.url}", user_agent = "Acme data@example.com" }}
        sources.lake = {{ type = "s3", url = "s3://causal/days/", partition = "%Y-%m-%d/" }}
        sources.wire = {{ type = "feed", url = "{feed}" }}
    """)
    days = {"logical_date": None, "conf": {"first_day": "2024-01-02", "last_day": "2024-01-03"}}
    try:
        cluster.analyst.post("/api/v2/dags/causal_news_range/dagRuns", json=days).raise_for_status()
        wait_for_runs(cluster, "causal_news_range")
    finally:
        cluster.sources.write_text(declared)

    done = "SELECT source, sum(extracted) FROM causal.coverage WHERE day < '2025-01-01' GROUP BY 1 ORDER BY 1"
    assert query(cluster, done) == [("lake", 1), ("sec", 1)]
    assert "no history" in query(cluster, "SELECT min(message) FROM causal.intakes WHERE source = 'wire'")[0][0]
    assert site.paths.count(quarter) == 2  # once in each turn
    tasks = cluster.analyst.get("/api/v2/dags/causal_news_range/dagRuns/~/taskInstances").json()["task_instances"]
    assert {task["try_number"] for task in tasks} == {1}


def test_the_analyst_role_reaches_only_our_dags(cluster):
    rights = """
        SELECT resource.name FROM ab_role JOIN ab_permission_view_role granted ON granted.role_id = ab_role.id
        JOIN ab_permission_view permission ON permission.id = granted.permission_view_id
        JOIN ab_view_menu resource ON resource.id = permission.view_menu_id
        JOIN ab_permission action ON action.id = permission.permission_id
        WHERE ab_role.name = 'Analyst' AND resource.name ~ '^DAG(s$|:)' AND action.name <> 'menu_access'
    """
    with cluster.airflow.connect() as connection:
        assert set(connection.scalars(text(rights))) == {f"DAG:{dag_id}" for dag_id in DAG_IDS}


def test_housekeeping_deletes_old_runs_and_events_but_no_range(cluster):
    age = "UPDATE dag_run SET start_date = now() - interval '31 days' WHERE run_type = 'manual'"
    cluster.analyst.post("/api/v2/dags/causal_cleanup/dagRuns", json={"logical_date": None}).raise_for_status()
    wait_for_runs(cluster, "causal_cleanup", 2)
    with cluster.airflow.begin() as connection:
        before = connection.scalars(text(age + " RETURNING dag_id")).all()
        assert connection.execute(text("UPDATE asset_event SET timestamp = '2020-01-01'")).rowcount
        assert connection.execute(text("UPDATE log SET dttm = '2020-01-01' WHERE dag_id IS NULL")).rowcount
    cluster.run("housekeeping", "python", "-c", "from causal_etl.airflow.housekeeping import clean; clean()")
    with cluster.airflow.connect() as connection:
        after = connection.scalars(text("SELECT dag_id FROM dag_run WHERE run_type = 'manual'")).all()
        old = "SELECT FROM asset_event UNION ALL SELECT FROM log WHERE dttm < '2021-01-01'"
        assert connection.execute(text(old)).all() == []
    assert after == [dag_id for dag_id in before if dag_id != "causal_cleanup"]


def test_the_gpu_profile_runs_the_ensemble(cluster):
    ensemble = causal_models.load("ensemble")  # downloads its encoders, which the worker then finds
    cluster.stop("cpu-model-worker")
    assert "No worker serves gpu" in cluster.run("worker", "causal-etl", "preflight").stdout
    cluster.start_worker("gpu-model-worker")
    cluster.run("gpu-setup").check_returncode()

    set_paused(cluster, "causal_news_daily", False)
    day = {"dag_id": "causal_news_daily", "from_date": "2026-03-07T00:00:00Z", "to_date": "2026-03-07T23:59:00Z"}
    cluster.analyst.post("/api/v2/backfills", json=day).raise_for_status()
    wait_for_runs(cluster, "causal_news_daily", 2)

    assert len(check_rows(cluster, ensemble)) == 2  # that day's
    assert cluster.tasks_run_by("gpu-model-worker") >= {"classify", "extract"}
