"""`causal-etl predict`: a shared task's blind file in, its submission out."""

import csv
import sys
from pathlib import Path

import click

import causal_models
from causal_etl.cli.options import model_option
from causal_etl.cli.output import write_jsonl
from causal_etl.errors import UserError


@click.command()
@click.argument("task", type=click.Choice(["cnc", "fincausal-task1", "fincausal-task2"]))
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@model_option
def predict(task: str, file: Path, model: str) -> None:
    """Write a shared task's submission for its blind FILE to stdout."""
    from causal_models.inference.shared_tasks import counted_spans, is_causal

    if task == "cnc":
        answers = is_causal(causal_models.load(model), "cnc", _columns(file, ",", "text")[0])
        write_jsonl(enumerate(map(int, answers)), ["index", "prediction"])
        return
    indices, texts = _columns(file, ";", "index", "text")
    # The task's scorer compares texts exactly, so cells are not escaped for spreadsheets here.
    writer = csv.writer(sys.stdout, delimiter=";", lineterminator="\n")
    if task == "fincausal-task1":
        answers = is_causal(causal_models.load(model), "fincausal", texts)
        writer.writerows([("Index", "Text", "Prediction"), *zip(indices, texts, map(int, answers), strict=True)])
    else:
        spans = counted_spans(causal_models.load(model), texts)
        writer.writerow(("Index", "Text", "Cause", "Effect"))
        writer.writerows((index, text, *pair) for index, text, pair in zip(indices, texts, spans, strict=True))


def _columns(path: Path, delimiter: str, *names: str) -> list[list[str]]:
    from causal_models.data.corpora import read_rows

    try:
        rows = [{str(name).strip().lower(): cell for name, cell in row.items()} for row in read_rows(path, delimiter)]
    except (UnicodeDecodeError, csv.Error) as error:
        raise UserError(f"{path} is not a UTF-8 CSV file: {error}.") from error
    if not rows or any(row.get(name) is None for row in rows for name in names):
        raise UserError(f"{path} needs rows with {' and '.join(names)} under a header, separated by '{delimiter}'.")
    return [[row[name] for row in rows] for name in names]
