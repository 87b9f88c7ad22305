"""Secrets, which live in Airflow connections and never in the sources file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from causal_etl.errors import SourceError

if TYPE_CHECKING:
    from airflow.sdk import Connection


def find_connection(conn_id: str) -> "Connection":
    # Airflow takes seconds to import, and most sources have no secret.
    from airflow.sdk import Connection
    from airflow.sdk.exceptions import AirflowNotFoundException

    try:
        return Connection.get(conn_id)
    except AirflowNotFoundException:
        raise SourceError(
            f"Airflow has no connection {conn_id!r}. Add it under Admin > Connections, "
            f"or set AIRFLOW_CONN_{conn_id.upper()}."
        ) from None


@contextmanager
def use_airflow_database() -> Iterator[None]:
    """Outside a task, Airflow looks in its database for connections only when told to, as its own commands do."""
    os.environ["_AIRFLOW_PROCESS_CONTEXT"] = "server"
    try:
        yield
    finally:
        os.environ.pop("_AIRFLOW_PROCESS_CONTEXT", None)
