"""`causal-etl run`: the user's files, through the DAG, into the warehouse."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from causal_etl.cli.options import pass_warehouse
from causal_etl.cli.output import progress
from causal_etl.cli.read import reading_options

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from causal_etl.readers import ReadOptions

_STAGES = {"ingest": "Reading", "classify": "Finding causal sentences", "extract": "Extracting", "load": "Loading"}


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--source", default="files", show_default=True, help="The source name that the documents get.")
@reading_options
@pass_warehouse
def run(engine: "Engine", paths: tuple[Path, ...], source: str, options: "ReadOptions") -> None:
    """Load files or folders into the warehouse, through the Airflow DAG.

    Work that is already done is not done again, so an interrupted run can simply be repeated.
    """
    load_and_report(engine, paths, source=source, options=options)


def load_and_report(engine: "Engine", paths: Sequence[Path], *, source: str, options: "ReadOptions") -> None:
    from causal_etl.local.loading import DAG_ID, load_files

    click.echo(f"Running the {DAG_ID} DAG in Airflow", err=True)
    with progress() as bars:
        bar = bars.add_task("Starting", total=None)

        def show(task: str, done: int, total: int) -> None:
            nonlocal bar
            if task in _STAGES:
                if done == 0:
                    bars.remove_task(bar)
                    bar = bars.add_task(_STAGES[task], total=total if total > 1 else None)
                bars.update(bar, completed=done)

        load = load_files(engine, paths, source=source, options=options, on_progress=show)

    if counts := load.counts:
        click.echo(
            f"Records: {counts.read:,} read = {counts.new:,} new + {counts.unchanged:,} unchanged"
            f" + {counts.quarantined:,} quarantined"
        )
        click.echo(f"Relations: {counts.relations:,} found in {counts.extracted:,} documents")
        if counts.quarantined and counts.data_docs:
            click.echo(f"Validation report: {counts.data_docs}")
    load.dag_run.check()
