"""`causal-etl quarantine`: see the records that were set aside, and give them another try."""

from typing import TYPE_CHECKING

import click

from causal_etl.cli.options import airflow_connections, format_option, pass_warehouse
from causal_etl.cli.output import write_rows
from causal_etl.cli.read import reading_options
from causal_etl.cli.run import report

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from causal_etl.readers import ReadOptions

_source_option = click.option("--source", help="Only this source's records.")
_reason_option = click.option("--reason", help="Only records with this reason, such as bad_json.")


@click.group()
def quarantine() -> None:
    """See the records that were set aside, and replay them."""


@quarantine.command()
@format_option
@pass_warehouse
def summary(engine: "Engine", output_format: str) -> None:
    """Count the records by source and reason."""
    from causal_etl.warehouse.quarantine import count_outstanding

    with engine.connect() as connection:
        write_rows(count_outstanding(connection), ("source", "stage", "reason", "records", "latest"), output_format)


@quarantine.command("list")
@_source_option
@_reason_option
@click.option("--limit", type=click.IntRange(1, 10**9), default=50, show_default=True)
@format_option
@pass_warehouse
def list_records(engine: "Engine", source: str | None, reason: str | None, limit: int, output_format: str) -> None:
    """Show the records, newest first, with where they came from and what was wrong."""
    from causal_etl.warehouse.quarantine import Selection, outstanding

    with engine.connect() as connection:
        rows = outstanding(connection, Selection(source, reason), limit=limit + 1)
    columns = ["source", "origin", "position", "reason", "detail"]
    if output_format != "table":
        columns += ["stage", "excerpt", "quarantined_at"]
    write_rows([row._mapping for row in rows[:limit]], columns, output_format)
    if len(rows) > limit:
        click.echo(f"Only the newest {limit:,} are shown. Raise --limit for more.", err=True)


@quarantine.command()
@_source_option
@_reason_option
@reading_options
@pass_warehouse
def replay(engine: "Engine", source: str | None, reason: str | None, options: "ReadOptions") -> None:
    """Read the records again from the raw store, and extract those that now load.

    A file is read with its source's present settings, overridden by any given here.
    """
    from causal_etl.pipeline import replay
    from causal_etl.warehouse.quarantine import Selection

    with airflow_connections(engine):
        report(engine, replay.replay(engine, Selection(source, reason), options))
