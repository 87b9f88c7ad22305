"""`causal-etl run`: the user's files, through the DAG, into the warehouse."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from causal_etl.cli.options import pass_unchecked_warehouse
from causal_etl.cli.output import printable, progress
from causal_etl.cli.read import reading_options

if TYPE_CHECKING:
    from sqlalchemy import Engine, Row

    from causal_etl.readers import ReadOptions


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--source", default="files", show_default=True, help="The source name that the documents get.")
@reading_options
@pass_unchecked_warehouse
def run(engine: "Engine", paths: tuple[Path, ...], source: str, options: "ReadOptions") -> None:
    """Load files or folders into the warehouse, through the Airflow DAG.

    Work that is already done is not done again, so an interrupted run can simply be repeated.
    """
    load_and_report(engine, paths, source=source, options=options)


def load_and_report(engine: "Engine", paths: Sequence[Path], *, source: str, options: "ReadOptions") -> None:
    from causal_etl.airflow.local.loading import DAG_ID, load_files
    from causal_etl.warehouse import runs

    click.echo(f"Running the {DAG_ID} DAG in Airflow", err=True)
    with progress() as bars:
        bar = bars.add_task("Starting", total=None)

        def show(now: runs.Progress) -> None:
            if now.planned:
                done = (now.classified + now.extracted) / 2
                bars.update(bar, description=f"Extracting {now.planned:,} documents", total=now.planned, completed=done)
            else:
                bars.update(bar, description=f"Reading: {now.loaded:,} new documents")

        on_progress = None if bars.disable else show
        dag_run, summary = load_files(engine, paths, source=source, options=options, on_progress=on_progress)

    if summary:
        report(engine, summary)
        if summary.quarantined and summary.data_docs:
            click.echo(f"Validation report: {summary.data_docs}")
    dag_run.check()


def report(engine: "Engine", summary: "Row[Any]") -> None:
    """A run's counts, and on stderr what its readers left out."""
    from causal_etl.warehouse import runs, unread

    with engine.connect() as connection:
        for line in unread.describe(connection, summary.run_id):
            click.echo(printable(line), err=True)
    click.echo(runs.describe(summary))
