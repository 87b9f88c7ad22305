import json

import pytest
from click.testing import CliRunner

from causal_etl.cli.main import cli


@pytest.mark.slow
def test_a_mostly_bad_file_keeps_its_good_record_and_fails_in_one_line(engine, tmp_path, monkeypatch):
    good = json.dumps({"when": "02/03/2026", "story": "Revenue fell 5% because demand weakened."})
    (tmp_path / "my news.jsonl").write_text("\n".join([good, *(f'{{"story": "cut off {n}' for n in range(30))]))
    (tmp_path / "airflow.py").write_text("raise SystemExit('a file in the working directory was imported')")
    monkeypatch.chdir(tmp_path)
    options = ["--source=desk", "--day-first", "--column=text=story", "--column=published_at=when"]

    result = CliRunner().invoke(cli, ["run", "my news.jsonl", *options], catch_exceptions=False)

    assert "31 read = 1 new + 0 unchanged + 30 quarantined" in result.stdout
    assert result.exit_code == 1
    assert result.stderr.splitlines()[-1].startswith("Error: Source desk failed")
    with engine.connect() as connection:
        rows = connection.exec_driver_sql("SELECT source, published_at::date::text, cause FROM causal.cause_effects")
        assert rows.all() == [("desk", "2026-03-02", "demand weakened")]


def test_a_bad_source_name_is_refused_before_airflow_starts(database_url, tmp_path, home):
    result = CliRunner().invoke(cli, ["run", str(tmp_path), "--source=my desk"], catch_exceptions=False)
    assert "A source's name" in result.stderr
    assert not (home / "logs").exists()
