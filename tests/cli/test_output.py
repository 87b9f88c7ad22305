import csv
import json
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causal_etl.analysis.export import csv_lines
from causal_etl.cli.output import write_jsonl, write_table


def through_csv(value):
    _, (cell, _) = csv.reader(csv_lines([(value, "end")], ["value", "end"]))
    return cell


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-2+3", "@SUM(A1)", "\t=1", " =1", "\r=1", "＝1"])
def test_a_formula_stays_text(formula):
    assert through_csv(formula) == f"'{formula}"
    assert through_csv([formula, "b"]) == f"'{formula}, b"


def test_a_negative_number_stays_a_number():
    assert [through_csv(number) for number in (-8, -0.5, Decimal("-4.2"))] == ["-8", "-0.5", "-4.2"]


@settings(derandomize=True, max_examples=200)
@given(st.text())
def test_any_text_survives_csv(text):
    assert through_csv(text) in (text, f"'{text}")


def test_a_table_shows_markup_as_text_and_passes_no_terminal_codes(capsys):
    write_table([{"quote": "[bold]up[/bold] :smile: \x1b[2J" + " word" * 60}], ["quote"])
    _, _, row = capsys.readouterr().out.splitlines()
    assert row.startswith("[bold]up[/bold] :smile:  [2J word")
    assert row.count("word") == 60


def test_json_lines_keep_types(capsys):
    write_jsonl([(datetime(2026, 3, 2, tzinfo=UTC), Decimal("1.5"), ("tax",), None)], list("abcd"))
    assert json.loads(capsys.readouterr().out) == {"a": "2026-03-02T00:00:00+00:00", "b": 1.5, "c": ["tax"], "d": None}
