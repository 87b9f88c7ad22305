"""`causal-etl up`, used over HTTP as its two accounts."""

import socket
import stat
import subprocess
import sys

import httpx
import psutil

from causal_etl.airflow.local.ports import LOOPBACK, free_port

UP = [sys.executable, "-m", "causal_etl", "up", "--port"]


def test_a_busy_port_is_one_line():
    with socket.create_server((LOOPBACK, 0)) as busy:
        port = busy.getsockname()[1]
        result = subprocess.run([*UP, str(port)], capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr == f"Error: Port {port} is in use. Choose another with --port.\n"


def test_a_second_up_in_the_same_home_is_refused(airflow_up, monkeypatch):
    monkeypatch.setenv("CAUSAL_ETL_HOME", str(airflow_up.home))
    result = subprocess.run([*UP, str(free_port())], capture_output=True, text=True)
    assert "already running" in result.stderr


def test_only_the_ui_listens_and_only_on_loopback(airflow_up):
    listening = {
        "http://{}:{}".format(*connection.laddr)
        for process in psutil.Process(airflow_up.process.pid).children(recursive=True)
        if process.is_running()
        for connection in process.net_connections()
        if connection.status == psutil.CONN_LISTEN
    }
    assert listening == {airflow_up.url}


def test_secrets_are_private_and_stay_out_of_the_logs(airflow_up):
    files = [*airflow_up.home.glob("passwords/*"), *airflow_up.home.glob("*/*-key")]
    assert [stat.S_IMODE(file.stat().st_mode) for file in files] == [0o600] * 5
    logs = "".join(log.read_text() for log in airflow_up.home.rglob("logs/**/*.log"))
    assert not [file for file in [*files, airflow_up.home / "postgres/password"] if file.read_text().strip() in logs]


def test_an_analyst_may_backfill_and_explore_but_not_delete_or_see_connections(airflow_up):
    analyst = airflow_up.client("analyst")
    day = {"dag_id": "causal_news_daily", "from_date": "2026-02-03T00:00:00Z", "to_date": "2026-02-03T23:59:00Z"}
    assert analyst.post("/api/v2/backfills/dry_run", json=day).json()["total_entries"] == 1
    assert "causal_explorer" in [plugin["name"] for plugin in analyst.get("/api/v2/plugins").json()["plugins"]]
    assert analyst.delete("/api/v2/dags/causal_news_daily").status_code == 403
    for secrets in ("connections", "variables", "config"):
        assert analyst.get(f"/api/v2/{secrets}").status_code == 403
    assert airflow_up.client("admin").get("/api/v2/connections").status_code == 200
    assert httpx.get(f"{airflow_up.url}/api/v2/dags", trust_env=False).status_code == 401


def test_a_query_beside_it_leaves_its_database_running(airflow_up, monkeypatch):
    monkeypatch.setenv("CAUSAL_ETL_HOME", str(airflow_up.home.parent))
    query = [sys.executable, "-m", "causal_etl", "sql", "--demo", "--format=csv", "select count(*) > 30 from documents"]
    assert subprocess.check_output(query, text=True).endswith("True\n")
    health = airflow_up.client("admin").get("/api/v2/monitor/health").json()
    assert health["metadatabase"]["status"] == "healthy"
