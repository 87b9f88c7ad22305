"""Options that several commands share."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from functools import partial, wraps
from typing import TYPE_CHECKING, Any

import click

from causal_etl import settings
from causal_etl.cli.output import FORMATS
from causal_etl.errors import UserError

if TYPE_CHECKING:
    from sqlalchemy import Engine


def enter_demo() -> None:
    """Point this process and its children at the demo's own home, away from the user's data."""
    os.environ["CAUSAL_ETL_HOME"] = str(settings.make_home() / "demo")
    for name in ("DATABASE_URL", "RAW_STORE", "REGISTRY", "LABELS", "DATA_DOCS", "SOURCES", "TOPICS"):
        os.environ.pop(f"CAUSAL_ETL_{name}", None)


format_option = click.option(
    "--format", "output_format", type=click.Choice(FORMATS), default="table", show_default=True
)
model_option = click.option("--model", default="fast", show_default=True, help="fast, ensemble, or a model folder.")


def days_options(command: Callable[..., None]) -> Callable[..., None]:
    for name, which in (("--until", "last"), ("--since", "first")):
        command = click.option(
            name,
            type=click.DateTime(["%Y-%m-%d"]),
            metavar="DAY",
            callback=lambda _context, _option, moment: moment and moment.date(),
            help=f"The {which} UTC day, as in 2024-03-05.",
        )(command)
    return command


def check_days(since: date | None, until: date | None) -> None:
    if since and until and since > until:
        raise UserError(f"--since {since} is after --until {until}.")


def pass_warehouse(command: Callable[..., None], *, checked: bool = True) -> Callable[..., None]:
    """Give a command the warehouse's engine as its first argument, and a --demo option. Put it just above the `def`."""

    @click.option("--demo", is_flag=True, help="Use the demo's warehouse.")
    @wraps(command)
    def with_engine(*, demo: bool, **options: Any) -> None:
        from causal_etl.airflow.local.warehouse import open_warehouse

        if demo:
            enter_demo()
        with open_warehouse(checked=checked) as engine:
            command(engine, **options)

    return with_engine


pass_unchecked_warehouse = partial(pass_warehouse, checked=False)  # whatever version its schema is


@contextmanager
def airflow_connections(engine: "Engine") -> Iterator[None]:
    """Lets a store in S3 use the connections that Airflow keeps."""
    from causal_etl.airflow.local.services import saved_connections
    from causal_etl.connections import use_airflow_database

    with saved_connections(engine), use_airflow_database():
        yield
