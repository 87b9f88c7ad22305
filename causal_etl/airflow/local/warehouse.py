"""The warehouse that commands use: the user's own PostgreSQL, or else the embedded one."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from sqlalchemy import Engine
from sqlalchemy.exc import DBAPIError, OperationalError

from causal_etl import settings
from causal_etl.airflow.local.postgres import Postgres
from causal_etl.errors import UserError
from causal_etl.pipeline.upgrade import upgrade
from causal_etl.warehouse.database import cause_of, connect
from causal_etl.warehouse.schema import require_current


def embedded_postgres() -> Postgres:
    return Postgres(settings.make_home() / "postgres")


@contextmanager
def open_warehouse(*, checked: bool = True) -> Iterator[Engine]:
    """An engine on the warehouse. The embedded server is kept up to date, and runs while some command needs it.

    The user's own database may be shared with workers of another version, so it is never migrated here.
    """
    with ExitStack() as stack:
        url = settings.database_url() or stack.enter_context(embedded_postgres().running()).database("causal")
        engine = connect(url)
        stack.callback(engine.dispose)
        if not settings.database_url():
            prepare(engine)
        else:
            prepare(engine, require_current if checked else lambda engine: engine.connect().close())
        try:
            yield engine
        except OperationalError as error:
            raise UserError(f"The warehouse failed: {cause_of(error)}") from error


def url_of(engine: Engine) -> str:
    """The engine's URL, password included, as libpq takes it."""
    return engine.url.set(drivername="postgresql").render_as_string(hide_password=False)


def prepare(engine: Engine, step: Callable[[Engine], None] = upgrade) -> None:
    """Take that step, or say in one line why the warehouse cannot be used."""
    try:
        step(engine)
    except DBAPIError as error:
        raise UserError(
            f"Cannot use the warehouse: {cause_of(error)}. "
            "Check that database and CAUSAL_ETL_DATABASE_URL, or unset it to use the embedded PostgreSQL."
        ) from error
