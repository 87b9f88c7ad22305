"""Connecting to the warehouse, and bringing its schema up to date."""

from sqlalchemy import Connection, Engine, create_engine, make_url, text
from sqlalchemy.exc import ArgumentError

from causal_etl import settings
from causal_etl.errors import UserError

CONNECT_TIMEOUT_SECONDS = 10


def connect(url: str) -> Engine:
    """An engine on psycopg2, whichever driver the URL names."""
    try:
        parsed = make_url(url)
    except (ArgumentError, ValueError):
        parsed = None
    if parsed is None or parsed.get_backend_name() not in ("postgres", "postgresql"):
        raise UserError("The warehouse URL must look like postgresql://user:password@host:5432/database.")
    query = {"connect_timeout": str(CONNECT_TIMEOUT_SECONDS), "client_encoding": "utf8", **parsed.query}
    return create_engine(
        parsed.set(drivername="postgresql+psycopg2", query=query),
        isolation_level="READ COMMITTED",
        pool_pre_ping=True,
        hide_parameters=True,  # they hold documents' text, which does not belong in logs
    )


def migrate(engine: Engine) -> None:
    """Apply any outstanding migrations, all or none. Safe to call from many workers at once."""
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    with engine.begin() as connection:
        connection.execute(text("SELECT pg_advisory_xact_lock(hashtext('causal.migrate'))"))
        _require_utf8(connection)
        if connection.scalar(text("SELECT to_regnamespace('causal')")) is None:
            connection.execute(text("CREATE SCHEMA causal"))
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(settings.bundled("sql") / "migrations").replace("%", "%%"))
        try:
            command.upgrade(config, "head")
        except CommandError as error:
            raise UserError(f"The warehouse was migrated by a newer causal-etl; upgrade this one. ({error})") from error


def open_session(engine: Engine) -> Connection:
    """A connection that commits each statement, for long work that must not hold a transaction open."""
    return engine.connect().execution_options(isolation_level="AUTOCOMMIT")


def lock_writes(connection: Connection) -> None:
    """Queue behind other loads until this transaction ends, so that runs over the same documents cannot deadlock."""
    connection.execute(text("SELECT pg_advisory_xact_lock(hashtext('causal.write'))"))


def _require_utf8(connection: Connection) -> None:
    encoding = connection.scalar(text("SHOW server_encoding"))
    if encoding != "UTF8":
        raise UserError(f"The database's encoding is {encoding}. Offsets need one created with ENCODING 'UTF8'.")
