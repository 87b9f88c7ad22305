"""Connecting to the warehouse."""

from sqlalchemy import Connection, Engine, create_engine, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError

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


def open_session(engine: Engine) -> Connection:
    """A connection that commits each statement, for long work that must not hold a transaction open."""
    return engine.connect().execution_options(isolation_level="AUTOCOMMIT")


def lock_writes(connection: Connection) -> None:
    """Queue behind other loads until this transaction ends, so that runs over the same documents cannot deadlock."""
    connection.execute(text("SELECT pg_advisory_xact_lock(hashtext('causal.write'))"))


def cause_of(error: DBAPIError) -> str:
    """The server's own first line, without the statement."""
    return str(error.orig).partition("\n")[0]
