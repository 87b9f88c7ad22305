"""Bringing the warehouse's schema up to date: tables by migrations, then views and functions from `sql/views`."""

import hashlib
import re
from importlib.metadata import version

from packaging.version import Version
from sqlalchemy import Connection, Engine, text

from causal_etl import settings
from causal_etl.errors import UserError

NEWER = "The warehouse was upgraded by a newer causal-etl. Upgrade this one."
OLDER = "The warehouse is empty or from an earlier causal-etl. Run `causal-etl setup`, or any of the DAGs."

_VIEW_NAME = re.compile(r"^CREATE OR REPLACE VIEW (causal\.\w+)", re.MULTILINE)
_FORGET_COMMENTS = text("""
    SELECT format('COMMENT ON COLUMN %s.%I IS NULL', attrelid::regclass, attname) FROM pg_attribute
    WHERE attrelid IN (SELECT to_regclass(name) FROM unnest(CAST(:views AS text[])) AS name)
""")


def migrate(engine: Engine) -> None:
    """Apply whatever is outstanding, all or none. Safe to call from many workers at once."""
    with engine.begin() as connection:
        connection.execute(text("SELECT pg_advisory_xact_lock(hashtext('causal.migrate'))"))
        if migrating := _is_behind(connection):
            _run_migrations(connection)
        _apply_views(connection, even_if_unchanged=migrating)


def require_current(engine: Engine) -> None:
    """Raise unless the tables are the ones that this version expects. Changes nothing."""
    with engine.connect() as connection:
        if _is_behind(connection):
            raise UserError(OLDER)


def _is_behind(connection: Connection) -> bool:
    if connection.scalar(text("SELECT to_regclass('causal.alembic_version')")) is None:
        return True
    # By the files' names, which spares every run and command the import of Alembic.
    ours = max(path.name[:4] for path in (settings.bundled("sql") / "migrations" / "versions").glob("[0-9]*.py"))
    theirs: str = connection.execute(text("TABLE causal.alembic_version")).scalar_one()
    if theirs > ours:
        raise UserError(NEWER)
    return theirs < ours


def _run_migrations(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    encoding = connection.scalar(text("SHOW server_encoding"))
    if encoding != "UTF8":
        raise UserError(f"The database's encoding is {encoding}. Offsets need one created with ENCODING 'UTF8'.")
    if connection.scalar(text("SELECT to_regnamespace('causal')")) is None:
        connection.execute(text("CREATE SCHEMA causal"))
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(settings.bundled("sql") / "migrations").replace("%", "%%"))
    command.upgrade(config, "head")


def _apply_views(connection: Connection, *, even_if_unchanged: bool) -> None:
    """Each is replaced in place and never dropped, so that what users built on it stands."""
    scripts = [path.read_text(encoding="utf-8") for path in sorted((settings.bundled("sql") / "views").glob("*.sql"))]
    ours = {"checksum": hashlib.sha256("".join(scripts).encode()).hexdigest(), "version": version("causal-news-etl")}
    if applied := connection.execute(text("TABLE causal.applied_views")).first():
        if applied.checksum == ours["checksum"] and not even_if_unchanged:
            return
        if Version(applied.package_version) > Version(ours["version"]):
            raise UserError(NEWER)
    # A column that borrowed its comment from a table's must borrow today's.
    _run(connection, *connection.scalars(_FORGET_COMMENTS, {"views": _VIEW_NAME.findall("".join(scripts))}))
    for script in scripts:
        _run(connection, _with_columns(connection, script))
    connection.execute(text("DELETE FROM causal.applied_views"))
    connection.execute(text("INSERT INTO causal.applied_views VALUES (:checksum, :version)"), ours)


def _with_columns(connection: Connection, script: str) -> str:
    """A function that selected from `cause_effects` could not reach the search index, or rows no longer shown."""
    if ":columns_before_copies" not in script:
        return script
    columns = connection.execute(text("TABLE causal.cause_effects LIMIT 0")).keys()
    before, after = ", ".join(columns).split(", copies, ")
    return script.replace(":columns_before_copies", before).replace(":columns_after_copies", after)


def _run(connection: Connection, *scripts: str) -> None:
    for script in scripts:
        connection.exec_driver_sql(script, execution_options={"no_parameters": True})
