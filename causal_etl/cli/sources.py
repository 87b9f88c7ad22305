"""`causal-etl sources`: work with the sources file."""

from typing import TYPE_CHECKING

import click

from causal_etl import settings
from causal_etl.cli.output import write_check
from causal_etl.errors import UserError

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from causal_etl.sources import Source


@click.group()
def sources() -> None:
    """Work with the sources file (CAUSAL_ETL_SOURCES)."""


@sources.command()
@click.argument("names", nargs=-1)
def check(names: tuple[str, ...]) -> None:
    """Validate the sources file, then fetch and read a sample from each source, or from those named.

    Nothing is stored. The exit status is 1 if any source fails.
    """
    from causal_etl.airflow.local.services import saved_connections
    from causal_etl.airflow.local.warehouse import open_warehouse
    from causal_etl.connections import use_airflow_database
    from causal_etl.sources import load_sources

    path = settings.sources_file()
    declared = load_sources(path)
    if not declared:
        raise UserError(f"No sources are declared. Add a [sources.NAME] table to {path}.")
    if unknown := [name for name in names if name not in declared]:
        raise UserError(f"{path} declares {', '.join(declared)}, but not {', '.join(unknown)}.")

    chosen = [declared[name] for name in names or declared]
    width = max(len(source.name) for source in chosen)
    with open_warehouse(checked=False) as engine, saved_connections(engine), use_airflow_database():
        passed = [_report(source, engine, width) for source in chosen]
    if not all(passed):
        raise SystemExit(1)


def _report(source: "Source", engine: "Engine", width: int) -> bool:
    from causal_etl.errors import SourceError
    from causal_etl.sources.check import check_source

    try:
        passed, message = True, check_source(source, engine)
    except SourceError as error:
        passed, message = False, str(error)
    write_check(source.name.ljust(width), passed, message)
    return passed
