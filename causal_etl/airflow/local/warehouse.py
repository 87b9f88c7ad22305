"""The warehouse that commands use: the user's own PostgreSQL, or else the embedded one."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from sqlalchemy import Engine
from sqlalchemy.exc import DBAPIError, OperationalError

from causal_etl import settings
from causal_etl.airflow.local.postgres import Postgres
from causal_etl.errors import UserError
from causal_etl.warehouse.database import connect, migrate


def embedded_postgres() -> Postgres:
    return Postgres(settings.make_home() / "postgres")


@contextmanager
def open_warehouse() -> Iterator[Engine]:
    """An engine on the migrated warehouse. The embedded server runs for as long as some command needs it."""
    with ExitStack() as stack:
        url = settings.database_url() or stack.enter_context(embedded_postgres().running()).database("causal")
        engine = connect(url)
        stack.callback(engine.dispose)
        prepare(engine)
        try:
            yield engine
        except OperationalError as error:
            raise UserError(f"The warehouse failed: {cause_of(error)}") from error


def url_of(engine: Engine) -> str:
    """The engine's URL, password included, as libpq takes it."""
    return engine.url.set(drivername="postgresql").render_as_string(hide_password=False)


def cause_of(error: DBAPIError) -> str:
    """The server's own first line, without the statement."""
    return str(error.orig).partition("\n")[0]


def prepare(engine: Engine) -> None:
    """Migrate the warehouse, or say in one line why it cannot be used."""
    try:
        migrate(engine)
    except DBAPIError as error:
        raise UserError(
            f"Cannot use the warehouse: {cause_of(error)}. "
            "Check that database and CAUSAL_ETL_DATABASE_URL, or unset it to use the embedded PostgreSQL."
        ) from error
