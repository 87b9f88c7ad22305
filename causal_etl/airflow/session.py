"""Entering the Airflow deployment that this shell is configured for."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from causal_etl.connections import use_airflow_database
from causal_etl.errors import UserError
from causal_etl.warehouse.database import cause_of

_SIGNS_OF_AIRFLOW = {"AIRFLOW_HOME", "AIRFLOW_CONFIG", "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN"}


def has_airflow() -> bool:
    return bool(_SIGNS_OF_AIRFLOW & set(os.environ)) or (Path.home() / "airflow").is_dir()


@contextmanager
def in_airflow(*, migrate: bool = False) -> Iterator[None]:
    """Airflow is imported here, once it is clear that there is one: a first import would make an empty deployment."""
    if not has_airflow():
        raise UserError("Run this where your Airflow runs, or set AIRFLOW_HOME. `causal-etl up` needs no set-up.")
    os.environ["AIRFLOW__LOGGING__LOGGING_LEVEL"] = "ERROR"
    with use_airflow_database():
        from airflow.models.pool import Pool
        from airflow.utils.db import upgradedb

        try:
            if migrate:
                upgradedb()
            Pool.get_default_pool()
        except DBAPIError as error:
            raise UserError(
                f"Cannot use Airflow's database: {cause_of(error)}. Check that `airflow db migrate` works here."
            ) from error
        yield
