import socket
import stat

import psutil
import psycopg2
import pytest
from sqlalchemy import make_url

from causal_etl.airflow.local import programs
from causal_etl.airflow.local.ports import LOOPBACK, is_free
from causal_etl.airflow.local.postgres import Postgres
from causal_etl.errors import UserError


def execute(url, statement):
    with psycopg2.connect(url) as connection:
        cursor = connection.cursor()
        cursor.execute(statement)
        return cursor.fetchall()


def port_of(server):
    return make_url(server.url("postgres")).port


def test_a_wrong_password_is_refused(postgres):
    url = make_url(postgres.url("postgres")).set(password="guess").render_as_string(hide_password=False)
    with pytest.raises(psycopg2.OperationalError, match="password authentication failed"):
        psycopg2.connect(url)
    assert stat.S_IMODE((postgres.folder / "password").stat().st_mode) == 0o600


def test_it_listens_on_loopback_alone_and_not_as_root(postgres):
    url = postgres.url("postgres")
    assert execute(url, "SHOW listen_addresses") == [(LOOPBACK,)]
    assert execute(url, "SHOW unix_socket_directories") == [("",)]
    [(pid,)] = execute(url, "SELECT pid FROM pg_stat_activity WHERE backend_type = 'checkpointer'")
    assert psutil.Process(pid).uids().effective != 0


def test_the_last_to_leave_stops_it_whoever_started_it(tmp_path):
    first, second = Postgres(tmp_path).running(), Postgres(tmp_path).running()
    server = first.__enter__()
    with second:
        first.__exit__(None, None, None)
        assert execute(server.url("postgres"), "SELECT 1") == [(1,)]
    assert is_free(port_of(server))


def test_data_outlives_a_restart_in_a_private_folder_and_a_lost_port(tmp_path):
    tmp_path.chmod(0o700)
    server = Postgres(tmp_path / "a folder's name")
    with server.running():
        execute(server.database("notes"), "CREATE TABLE kept AS SELECT 'é' AS letter; SELECT 1")
    old_port = port_of(server)
    with server.running():
        assert port_of(server) == old_port
    with socket.create_server((LOOPBACK, old_port)), server.running():
        assert execute(server.database("notes"), "SELECT upper(letter) FROM kept") == [("É",)]
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o700


def test_a_killed_server_is_no_error_on_leaving_and_starts_again(tmp_path):
    server = Postgres(tmp_path)
    with server.running():
        execute(server.database("notes"), "CREATE TABLE kept AS SELECT 1; SELECT 1")
        killed = psutil.Process(int((tmp_path / "data/postmaster.pid").read_text().split()[0]))
        orphans = killed.children()
        killed.kill()
        psutil.wait_procs(orphans, timeout=2)
    with server.running():
        assert execute(server.database("notes"), "TABLE kept") == [(1,)]


def test_a_failed_download_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setenv("CAUSAL_ETL_CACHE", str(tmp_path))
    monkeypatch.setenv("CAUSAL_ETL_CONDA_CHANNEL", (tmp_path / "no-such-channel").as_uri())
    with pytest.raises(UserError, match="CAUSAL_ETL_CONDA_CHANNEL"):
        programs.install("postgresql", 17)
    assert not list(tmp_path.rglob(".complete"))
