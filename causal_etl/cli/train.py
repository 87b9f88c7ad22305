"""`causal-etl train`: a model folder from a recipe."""

import logging
from pathlib import Path

import click

import causal_models
from causal_etl import settings
from causal_etl.cli.evaluate import COLUMNS, score_rows
from causal_etl.cli.output import write_table
from causal_etl.cli.read import documents_in
from causal_etl.errors import UserError

_RECIPES = ("fast", "ensemble", "patel-plain", "patel-frozen", "patel-supcon", "davletov", "t5")

_FOLDER = click.Path(file_okay=False, path_type=Path)
_INPUT = click.Path(exists=True, path_type=Path)


@click.command()
@click.argument("recipe", type=click.Choice(_RECIPES))
@click.option("--output", required=True, type=_FOLDER, help="A new folder for the model.")
@click.option("--checkpoints", type=_FOLDER, help="Where progress is kept.  [default: CAUSAL_ETL_HOME/checkpoints]")
@click.option("--labels", multiple=True, type=_INPUT, help="Your own labelled sentences, as JSON Lines.")
@click.option("--teacher", help="A model, such as an ensemble, to distil `fast` from after its labels.")
@click.option("--unlabelled", multiple=True, type=_INPUT, help="Files or folders of text for the teacher to label.")
@click.option("--supcon-epochs", type=click.IntRange(1), help="For the `patel` recipes.  [default: the paper's 5]")
def train(
    recipe: str,
    *,
    output: Path,
    checkpoints: Path | None,
    labels: tuple[Path, ...],
    teacher: str | None,
    unlabelled: tuple[Path, ...],
    supcon_epochs: int | None,
) -> None:
    """Train a model from a RECIPE. If it is stopped, the same command carries on from its last checkpoint."""
    from causal_models.devices import require_torch

    if (teacher and recipe != "fast") or (unlabelled and not teacher):
        raise UserError("--teacher goes with the recipe `fast`, and --unlabelled goes with --teacher.")
    if labels and recipe not in ("fast", "ensemble"):
        raise UserError("--labels goes with the recipes `fast` and `ensemble`. The others learn no stated causes.")
    if supcon_epochs and not recipe.startswith("patel"):
        raise UserError("--supcon-epochs goes with the `patel` recipes.")
    require_torch("Training")
    if (output / "manifest.json").exists() and causal_models.locate(output).manifest.metrics:
        raise UserError(f"{output} already holds a finished model. Pick another folder.")
    from causal_etl.readers import ReadOptions
    from causal_models.papers.t5 import train_t5
    from causal_models.training.building import build
    from causal_models.training.recipes import RECIPES, patel_ablation

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("causal_models").setLevel(logging.INFO)
    checkpoints = checkpoints or settings.home() / "checkpoints"
    if recipe == "t5":
        write_table(score_rows({"fincausal-task2": train_t5(checkpoints, output)}), COLUMNS)
        return
    folder = build(
        recipe,
        (patel_ablation(supcon_epochs) if supcon_epochs else RECIPES)[recipe],
        output,
        checkpoints,
        labels=labels,
        teacher=causal_models.load(teacher) if teacher else None,
        unlabelled=[document.text for document in documents_in(unlabelled, ReadOptions())],
    )
    write_table(score_rows(folder.manifest.metrics), COLUMNS)
    click.echo(f"{folder.version} is in {folder.path}", err=True)
