"""`causal-etl up`: Airflow and the explorer on this machine."""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from causal_etl import settings
from causal_etl.cli.demo import load_samples
from causal_etl.cli.options import enter_demo

if TYPE_CHECKING:
    from sqlalchemy import Engine


@click.command()
@click.option("--demo", is_flag=True, help="Serve the demo's warehouse, with the samples loaded.")
@click.option("--port", type=click.IntRange(1, 65535), default=8080, show_default=True, help="The port of the UI.")
def up(demo: bool, port: int) -> None:
    """Serve Airflow and the explorer on 127.0.0.1, and run the DAGs on schedule, until Ctrl-C."""
    from causal_etl.airflow.local.services import check_can_start, running_airflow
    from causal_etl.airflow.local.warehouse import open_warehouse
    from causal_etl.sources.config import load_sources

    if demo:
        enter_demo()
    check_can_start(port)
    sources = load_sources(settings.sources_file())
    with suppress(KeyboardInterrupt), open_warehouse(checked=False) as engine:
        if demo and _is_empty(engine):
            load_samples(engine)
        with running_airflow(engine, port) as airflow:
            _announce(airflow.url, engine, list(sources))
            airflow.watch()


def _is_empty(engine: "Engine") -> bool:
    with engine.connect() as connection:
        return not connection.exec_driver_sql("SELECT EXISTS (SELECT FROM causal.extractions)").scalar()


def _announce(url: str, engine: "Engine", sources: list[str]) -> None:
    from causal_etl.airflow.accounts import ACCOUNTS
    from causal_etl.airflow.local.services import password_file

    lines = {"explorer": f"{url}/plugin/explorer"}
    for account in ACCOUNTS:
        file = password_file(account)
        # A password is shown to someone at a terminal, and never written to a log.
        lines[account] = f"password {file.read_text().strip()}" if sys.stdout.isatty() else f"password in {file}"
    lines["warehouse"] = engine.url.set(drivername="postgresql", query={}).render_as_string()
    lines["sources"] = ", ".join(sources) or f"none yet; declare them in {settings.sources_file()}"
    lines["logs"] = str(settings.home() / "logs")
    click.secho(f"\nAirflow is ready at {url}", bold=True)
    for name, value in lines.items():
        click.echo(f"  {name:<10} {value}")
    click.echo("Press Ctrl-C to stop.")
