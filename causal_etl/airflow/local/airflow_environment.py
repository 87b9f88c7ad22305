"""The environment of a local Airflow process, cut off from any Airflow that the user already has."""

import os
import sys
from pathlib import Path

from sqlalchemy import Engine

from causal_etl import settings
from causal_etl.airflow.local.warehouse import url_of

# -P keeps the working directory, where the user's own files are, out of the import path.
PYTHON_MODULE = (sys.executable, "-P", "-m")

_INHERITED = ("AIRFLOW_CONN_", "AIRFLOW_VAR_", "AIRFLOW__SMTP__")  # what sources and alerts sign in with


def airflow_environment(airflow_home: Path, warehouse: Engine, **options: object) -> dict[str, str]:
    """`options` are Airflow's settings, named `section__key`."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("AIRFLOW_") or name.startswith(_INHERITED)
    }
    options = {
        "core__dags_folder": settings.bundled("dags"),
        "core__plugins_folder": settings.bundled("plugins"),
        "core__load_examples": False,
        "core__dagbag_import_timeout": 120,
        "logging__colored_console_log": False,
        **options,
    }
    return {
        **inherited,
        **{f"AIRFLOW__{name.upper()}": str(value) for name, value in options.items()},
        "AIRFLOW_HOME": str(airflow_home),
        "CAUSAL_ETL_HOME": str(settings.home()),
        "CAUSAL_ETL_DATABASE_URL": url_of(warehouse),
        "OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES",  # Airflow forks its tasks, which macOS otherwise aborts
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)]),
    }
