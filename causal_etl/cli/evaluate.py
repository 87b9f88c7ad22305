"""`causal-etl evaluate`: a model's scores on the dev splits."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import click

import causal_models
from causal_etl.cli.options import format_option, model_option
from causal_etl.cli.output import progress, write_rows

COLUMNS = ("task", "measure", "score", "95% interval")

_TASKS = ("stated", "stated-articles", "quantified", "cnc", "fincausal-task1", "fincausal-task2")


@click.command()
@click.argument("tasks", nargs=-1, type=click.Choice(_TASKS))
@model_option
@click.option("--members", is_flag=True, help="Also score each of an ensemble's taggers alone.")
@click.option("--rules", is_flag=True, help="Score every combination of the four span rules instead.")
@click.option("--picture", type=click.Path(path_type=Path), help="Also draw the t-SNE picture of CNC dev to this file.")
@format_option
def evaluate(
    tasks: tuple[str, ...], model: str, members: bool, rules: bool, picture: Path | None, output_format: str
) -> None:
    """Score a model on the dev split of each task, or of the tasks named."""
    from causal_models.devices import require_torch

    require_torch("Evaluating")
    from causal_models.evaluation.cached_scorer import cached
    from causal_models.evaluation.reports import TASKS, member_reports
    from causal_models.papers.picture import draw_embeddings
    from causal_models.training.tuning import rule_table

    loaded = causal_models.load(model)
    remembered = cached(loaded)
    if picture:
        draw_embeddings(loaded.folder, picture)
    if rules:
        table = [(numbers or "none", *scores) for numbers, scores in rule_table(remembered).items()]
        write_rows(table, ("rules", "f1", "exact_match"), output_format)
        return
    with progress() as bars:
        reports = {task: TASKS[task](remembered) for task in bars.track(tasks or list(TASKS), description="Scoring")}
        if members:
            reports |= member_reports(loaded)
    write_rows(score_rows(reports), COLUMNS, output_format)


def score_rows(reports: Mapping[str, Mapping[str, Any]]) -> Iterator[tuple[str, str, float, list[float] | None]]:
    for task, report in reports.items():
        for measure, score in report.items():
            if not measure.endswith("_interval"):
                yield task, measure, score, report.get(f"{measure}_interval")
