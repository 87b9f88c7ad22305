"""`why` and `digest`."""

import json

import pytest
from click.testing import CliRunner

from causal_etl.analysis import watch_lists
from causal_etl.cli.main import cli
from tests.analysis.conftest import Warehouse


@pytest.fixture
def warehouse(engine):
    warehouse = Warehouse(engine)
    warehouse.add("{Gold fell} on [tariffs] \x1b[2J.", metric="market_price", url="https://example.com/gold")
    warehouse.add(
        "{Gold rose} on [a drought].", metric="market_price", direction="up", published_at="2024-01-05 12:00Z"
    )
    return warehouse


def run(*arguments):
    return CliRunner().invoke(cli, arguments, color=True)


def test_why_answers_for_a_plain_name(warehouse):
    output = run("why", "bullion", "--since", "2024-03-05").output
    assert "market price down: tariffs" in output and "https://example.com/gold" in output
    assert "drought" not in output and "\x1b[2J" not in output
    rows = [json.loads(line) for line in run("why", "gold", "--format", "jsonl").output.splitlines()]
    assert [(row["topic"], row["stories"]) for row in rows] == [("drought", 1), ("tariffs", 1)]
    assert "No story says what moved Silver" in run("why", "silver").output
    assert "Did you mean commodity:gold" in run("why", "goldd").stderr
    assert "is a topic" in run("why", "tariffs").stderr
    assert "is after" in run("why", "gold", "--since", "2024-03-05", "--until", "2024-03-04").stderr


def test_a_quote_comes_once_and_with_the_sentence_that_it_leans_on(warehouse):
    warehouse.add("Sanctions and floods hit the mines.\n[That] lifted {silver}.", metric="market_price", direction="up")
    for command in ("why", "digest"):
        output = run(command, "silver").output
        assert output.count('"Sanctions and floods hit the mines. That lifted silver."') == 1
        assert "floods, sanctions" in output or "sanctions, floods" in output


def test_digest_reads_a_file_and_can_save_it(warehouse, tmp_path):
    path = tmp_path / "watch.txt"
    path.write_bytes("\ufeff# Metals\r\ngold\r\n\r\nAAPL\r\n".encode())
    latest = run("digest", str(path), "--save", "Mine", "--to", "desk@example.com").output
    assert latest.startswith("Mine, since 2024-03-04: 1 story") and "\x1b" not in latest
    [saved] = warehouse.call(watch_lists.all_lists)
    assert saved[1:] == ("Mine", ("commodity:gold", "company:AAPL"), ("desk@example.com",))
    assert ">Gold rose on a drought.<" in run("digest", "gold", "--until", "2024-01-05", "--format", "html").output
    path.write_text("gold\nnot a thing\n")
    assert "watch.txt, line 2" in run("digest", str(path)).stderr
