import csv
import json

from click.testing import CliRunner

from causal_etl.cli.main import cli

SENTENCE = "Revenue fell 8% because a strike closed the plant."


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)))


def test_extract_offsets_count_in_the_text_that_read_shows(tmp_path):
    path = tmp_path / "news.jsonl"
    path.write_text(json.dumps({"id": "a-1", "title": "Oil falls as OPEC raises output", "body": SENTENCE}))
    text = json.loads(run("read", path).stdout)["text"]
    rows = list(map(json.loads, run("extract", path, "--format", "jsonl").stdout.splitlines()))
    assert [(row["document"], row["cause"]) for row in rows] == [
        ("a-1", "OPEC raises output"),
        ("a-1", "a strike closed the plant"),
        ("a-1", "a strike"),
    ]
    assert all(text[row["effect_start"] : row["effect_end"]] == row["effect"] for row in rows)


def test_an_unreadable_file_fails_extract_but_loses_no_other_rows(tmp_path):
    (tmp_path / "a.txt").write_text(SENTENCE)
    (tmp_path / "b.json").write_text("{oops")
    result = run("extract", tmp_path, "--format", "csv")
    assert result.exit_code == 1
    assert "b.json" in result.stderr
    assert [row["effect"] for row in csv.DictReader(result.stdout.splitlines())] == ["Revenue fell 8%", "the plant"]


def test_extract_names_a_missing_model():
    assert "There is no model 'best'" in run("extract", "--text", SENTENCE, "--model", "best").stderr


def test_predict_writes_each_tasks_submission(tmp_path):
    blind = tmp_path / "blind.csv"
    blind.write_text(f"Index; Text\n1.1; {SENTENCE}\n1.2; The board met.\n")
    assert run("predict", "fincausal-task1", blind).stdout.splitlines() == [
        "Index;Text;Prediction",
        f"1.1;{SENTENCE};1",
        "1.2;The board met.;0",
    ]
    assert run("predict", "fincausal-task2", blind).stdout.splitlines()[:2] == [
        "Index;Text;Cause;Effect",
        f"1.1;{SENTENCE};a strike closed the plant.;Revenue fell 8%",
    ]
    assert "needs rows with text" in run("predict", "cnc", blind).stderr
    blind.write_text("index,text\nx,The strike began because wages were cut .\ny,The rally was held on Monday .\n")
    assert run("predict", "cnc", blind).stdout == '{"index": 0, "prediction": 1}\n{"index": 1, "prediction": 0}\n'
