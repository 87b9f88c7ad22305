import socket
import subprocess
import sys

import pytest
from click.testing import CliRunner

from causal_etl.airflow.local.ports import LOOPBACK, is_free
from causal_etl.airflow.local.warehouse import url_of
from causal_etl.cli.main import cli


def sql(*arguments, **options):
    return CliRunner().invoke(cli, ["sql", *arguments], catch_exceptions=False, **options)


def test_percent_signs_and_colons_are_not_parameters(engine):
    result = sql("select '5% :up %s' as text, count(*) from cause_effects where cause like '%a%';", "--format", "csv")
    assert result.stdout.splitlines() == ["text,count", "5% :up %s,0"]


def test_writes_are_committed_and_a_query_can_come_on_standard_input(engine):
    assert sql("create table public.notes as select '=1+1' as note").stderr == "SELECT 1\n"
    assert sql("vacuum notes").exit_code == 0
    assert sql("--format", "csv", input="-- all of them\ntable notes").stdout.splitlines() == ["note", "'=1+1"]


@pytest.mark.parametrize("output_format", ["table", "csv"])
def test_a_mistake_in_the_query_is_one_line(engine, output_format):
    result = sql("select caus from cause_effects", "--format", output_format)
    assert result.exit_code == 1
    [line] = result.stderr.splitlines()
    assert 'column "caus" does not exist' in line


def test_an_analyst_who_may_only_read_can_query(engine, monkeypatch):
    with engine.begin() as connection:
        connection.exec_driver_sql("CREATE ROLE reader LOGIN PASSWORD 'reader' IN ROLE causal_analyst")
    monkeypatch.setenv(
        "CAUSAL_ETL_DATABASE_URL", url_of(engine).replace(f"causal:{engine.url.password}", "reader:reader")
    )
    assert sql("select count(*) from search('gold')", "--format", "csv").stdout.split() == ["count", "0"]
    assert "permission denied" in sql("delete from documents").stderr


def test_an_unreachable_database_is_one_line_without_its_password(monkeypatch):
    with socket.socket() as not_listening:
        not_listening.bind((LOOPBACK, 0))
        port = not_listening.getsockname()[1]
        monkeypatch.setenv("CAUSAL_ETL_DATABASE_URL", f"postgresql://me:hunter2@{LOOPBACK}:{port}/news")
        result = sql("select 1")
    [line] = result.stderr.splitlines()
    assert "CAUSAL_ETL_DATABASE_URL" in line
    assert "hunter2" not in line


def test_psql_runs_on_the_embedded_server_which_then_stops(home):
    command = [sys.executable, "-m", "causal_etl", "sql"]
    result = subprocess.run(command, input="\\dt\n", capture_output=True, text=True, check=True)
    assert "documents" in result.stdout
    assert is_free(int((home / "postgres" / "port").read_text()))
