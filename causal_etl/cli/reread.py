"""`causal-etl reread`: the raw store, through today's readers."""

from typing import TYPE_CHECKING

import click

from causal_etl.cli.options import airflow_connections, pass_warehouse
from causal_etl.cli.read import reading_options
from causal_etl.cli.run import report

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from causal_etl.readers import ReadOptions


@click.command()
@click.option("--source", help="Only this source's files.")
@reading_options
@pass_warehouse
def reread(engine: "Engine", source: str | None, options: "ReadOptions") -> None:
    """Read the stored files again, to give their documents the texts and dates of today's readers.

    Nothing is fetched, and analysts' verdicts are kept. A file is read with its source's present settings, overridden
    by any given here.
    """
    from causal_etl.pipeline import replay

    with airflow_connections(engine):
        report(engine, replay.reread(engine, source, options))
