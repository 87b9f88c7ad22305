"""`causal-etl sql`: one query, or psql."""

import os
import shutil
import signal
import subprocess
import sys
from typing import TYPE_CHECKING

import click

from causal_etl.cli.options import format_option, pass_unchecked_warehouse
from causal_etl.cli.output import write_rows
from causal_etl.errors import UserError

if TYPE_CHECKING:
    from sqlalchemy import Engine


@click.command()
@click.argument("query", required=False)
@format_option
@pass_unchecked_warehouse
def sql(engine: "Engine", query: str | None, output_format: str) -> None:
    """Run QUERY against the warehouse, or open psql when there is none.

    The schema `causal` is on the search path. A query can also come on standard input.

    \b
    causal-etl sql "select ticker, cause, effect from cause_effects limit 10"
    causal-etl sql --format csv < question.sql > answer.csv
    """
    if query is None and (output_format == "table" or sys.stdin.isatty()):
        sys.exit(_psql(engine))
    _query(engine, sys.stdin.read() if query is None else query, output_format)


def _query(engine: "Engine", query: str, output_format: str) -> None:
    import psycopg2.extensions
    import psycopg2.extras
    import sqlparse
    from sqlalchemy.exc import DBAPIError

    statements = sqlparse.split(query)
    if not statements:
        raise UserError("The query is empty.")
    # An export is streamed, which PostgreSQL allows only for a lone SELECT. Anything else runs as it would in psql.
    streamed = output_format != "table" and len(statements) == 1 and sqlparse.parse(query)[0].get_type() == "SELECT"
    isolation = "READ COMMITTED" if streamed else "AUTOCOMMIT"
    psycopg2.extensions.set_wait_callback(psycopg2.extras.wait_select)  # so that Ctrl-C cancels the query
    try:
        with engine.connect().execution_options(isolation_level=isolation) as connection, connection.begin():
            connection.exec_driver_sql("SET search_path = causal, public")
            result = connection.exec_driver_sql(
                query, execution_options={"no_parameters": True, "stream_results": streamed}
            )
            if result.returns_rows:
                write_rows(result, list(result.keys()), output_format)
            else:
                click.echo(result.context.cursor.statusmessage or "Done.", err=True)
    except DBAPIError as error:
        details = getattr(error.orig, "diag", None)
        message = details and ". ".join(filter(None, [details.message_primary, details.message_hint]))
        raise UserError(message or str(error.orig)) from error
    finally:
        psycopg2.extensions.set_wait_callback(None)


def _psql(engine: "Engine") -> int:
    from causal_etl import settings
    from causal_etl.airflow.local import postgres

    program = (settings.database_url() and shutil.which("psql")) or postgres.program("psql")
    url = engine.url._replace(drivername="postgresql", password=None)  # arguments are visible to other users
    environment = {**os.environ, "PGOPTIONS": "-c search_path=causal,public"}
    if engine.url.password:
        environment["PGPASSWORD"] = engine.url.password
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for psql
    return subprocess.run([program, "--set=ON_ERROR_STOP=1", url.render_as_string()], env=environment).returncode
