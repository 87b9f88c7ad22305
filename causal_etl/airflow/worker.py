"""What an Airflow task needs around a stage: the warehouse, its run, and the right kind of failure."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta

from airflow.sdk import get_current_context
from airflow.sdk.exceptions import AirflowFailException, AirflowRescheduleException
from sqlalchemy import URL, Engine
from sqlalchemy.exc import DBAPIError

from causal_etl import settings
from causal_etl.airflow.names import WAREHOUSE_CONNECTION
from causal_etl.connections import find_connection
from causal_etl.errors import NonRetryableError, summary_of
from causal_etl.pipeline.turns import PAUSE_SECONDS, TurnOver
from causal_etl.warehouse import runs
from causal_etl.warehouse.database import connect

NOT_STARTED = "The run did not start. See the log of its start task."

_LIBPQ_EXTRAS = ("sslmode", "sslrootcert", "sslcert", "sslkey", "options", "connect_timeout")


@contextmanager
def warehouse() -> Iterator[Engine]:
    engine = connect(warehouse_url())
    try:
        yield engine
    except NonRetryableError as error:
        raise AirflowFailException(str(error)) from error  # skips the retries
    except TurnOver:
        next_turn = datetime.now(UTC) + timedelta(seconds=PAUSE_SECONDS)
        raise AirflowRescheduleException(next_turn) from None  # not counted as a try
    finally:
        engine.dispose()


@contextmanager
def current_run() -> Iterator[tuple[Engine, runs.Run]]:
    dag_run = get_current_context()["dag_run"]
    with warehouse() as engine:
        with engine.connect() as connection:
            run = runs.find(connection, dag_run.dag_id, dag_run.run_id)
        if run is None:
            raise NonRetryableError(NOT_STARTED)
        yield engine, run


@contextmanager
def model_stage() -> Iterator[tuple[Engine, runs.Run]]:
    """`current_run`, for the tasks whose failure the audit sees only as work left undone."""
    with current_run() as (engine, run):
        try:
            yield engine, run
        except TurnOver:
            raise
        except Exception as error:
            with suppress(DBAPIError), engine.begin() as connection:
                runs.note_failure(connection, run, summary_of(error))
            raise


def warehouse_url() -> str:
    """The database that CAUSAL_ETL_DATABASE_URL names, or else the Airflow connection's."""
    if named := settings.database_url():
        return named
    found = find_connection(WAREHOUSE_CONNECTION)
    query = {name: str(value) for name, value in found.extra_dejson.items() if name in _LIBPQ_EXTRAS}
    url = URL.create("postgresql", found.login, found.password, found.host, found.port, found.schema, query)
    return url.render_as_string(hide_password=False)
