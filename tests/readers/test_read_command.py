import json

from click.testing import CliRunner

from causal_etl.cli.main import cli


def run(*arguments):
    return CliRunner().invoke(cli, ["read", *map(str, arguments)])


def test_documents_go_to_stdout_and_rejections_to_stderr(tmp_path):
    (tmp_path / "a.csv").write_text("id,blurb,date\n7,The price rose,01/02/2024\n8,The price fell,soon\n")
    (tmp_path / "_SUCCESS").touch()
    result = run(tmp_path, "--column", "text=blurb", "--day-first")
    document = json.loads(result.stdout)
    assert (document["id"], document["text"]) == ("7", "The price rose")
    assert document["published_at"] == "2024-02-01T00:00:00+00:00"
    assert "a.csv, line 3: bad_date" in result.stderr
    assert result.exit_code == 0


def test_an_unreadable_file_fails_the_command_after_the_rest_are_read(tmp_path):
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.4")
    (tmp_path / "b.txt").write_text("The price rose.")
    result = run(tmp_path)
    assert json.loads(result.stdout)["text"] == "The price rose."
    assert result.exit_code == 1 and "damaged" in result.stderr


def test_a_bad_setting_is_one_line(tmp_path):
    result = run(tmp_path, "--timezone", "Mars")
    assert result.exit_code == 1
    assert result.stderr == "Error: timezone: 'Mars' is not a time zone; use a name such as America/New_York\n"


def test_a_field_left_unread_is_named_with_the_option_that_reads_it(tmp_path):
    (tmp_path / "a.csv").write_text("title,blurb\nAcme falls,Its sales fell because the orders slowed.\n")
    result = run(tmp_path)
    assert result.exit_code == 0 and "a.csv: unread: " in result.stderr and "--column text=blurb" in result.stderr
    result = run(tmp_path, "--column", "text=blurb")
    assert "orders slowed" in result.stdout and not result.stderr
