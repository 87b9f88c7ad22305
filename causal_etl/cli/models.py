"""`causal-etl models`: the registry, and the pointer to the active model."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from causal_etl.cli.options import airflow_connections, format_option, pass_warehouse
from causal_etl.cli.output import write_rows

if TYPE_CHECKING:
    from sqlalchemy import Engine


@click.group()
def models() -> None:
    """List, add, promote and roll back models, and read retraining reports."""


@models.command("list")
@format_option
@pass_warehouse
def list_models(engine: "Engine", output_format: str) -> None:
    """Show the registered models, newest first."""
    from causal_etl.models.registry import catalogue

    with engine.begin() as connection:
        if not catalogue.standing(connection):  # after an upgrade it is the workers' weights that count, not these
            catalogue.ensure_active(connection)
        rows = [row._mapping for row in catalogue.listing(connection)]
    write_rows(rows, ("version", "active", "parent", "activated_at", "reason", "location"), output_format)


@models.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@pass_warehouse
def add(engine: "Engine", folder: Path) -> None:
    """Copy a model FOLDER, as `train` writes it, into the registry, and print its version."""
    from causal_etl.models.registry import catalogue
    from causal_models import locate

    with airflow_connections(engine), engine.begin() as connection:
        model = catalogue.add(connection, locate(folder))
    click.echo(model.version)


@models.command()
@click.argument("model")
@pass_warehouse
def promote(engine: "Engine", model: str) -> None:
    """Make MODEL the active one: a version from `list`, or the shipped fast or ensemble. No scores are checked."""
    from causal_etl.models.registry import catalogue
    from causal_models.devices import has_torch

    with airflow_connections(engine), engine.begin() as connection:
        chosen = catalogue.find(connection, model)
        catalogue.promote(connection, chosen, reason="promoted by hand")
        needs_torch = catalogue.manifest(connection, chosen).runtime == "torch"
    click.echo(f"{chosen.version} is active. Trigger causal_news_range to extract earlier days again.")
    if needs_torch and not has_torch():
        click.echo("It needs the torch extra wherever it runs, and this machine does not have that.", err=True)


@models.command()
@pass_warehouse
def rollback(engine: "Engine") -> None:
    """Undo the last promotion. Each repeat goes one further back."""
    from causal_etl.models.registry import catalogue

    with airflow_connections(engine), engine.begin() as connection:
        model = catalogue.roll_back(connection)
    click.echo(f"{model.version} is active again.")


@models.command()
@click.argument("number", type=click.IntRange(1, 10**18), required=False)
@format_option
@pass_warehouse
def report(engine: "Engine", number: int | None, output_format: str) -> None:
    """Show a retraining run's F1 scores, with 95% intervals. With no NUMBER, the latest run's."""
    from causal_etl.models.retraining import jobs, promotion

    with engine.connect() as connection:
        job = jobs.get(connection, number)
    click.echo(promotion.describe(job), err=True)
    write_rows(promotion.report_rows(job), promotion.REPORT_COLUMNS, output_format)
