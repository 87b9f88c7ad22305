"""Cleans what a task may not: Airflow's database, and the services' logs. `up` and Compose run it as a service."""

import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta

from causal_etl import settings
from causal_etl.airflow import logs
from causal_etl.settings import KEPT_DAYS

FIRST_WAIT = timedelta(hours=1)  # starting is busy enough
# Apart, because with a DAG excluded Airflow cleans no row that belongs to no DAG.
SELECTIONS = (
    # A run takes its tasks and XComs with it. Airflow would delete one that is still going, as a range may for months.
    ("--tables=dag_run", "--exclude-dag-ids=causal_news_range"),
    ("--tables=asset_event,log,job,session,revoked_token,celery_taskmeta",),
)


def clean() -> None:
    """A failure is left in this service's log, and tomorrow's try does the work."""
    before = datetime.now(UTC) - timedelta(days=KEPT_DAYS)
    command = [sys.executable, "-P", "-m", "airflow", "db", "clean", "--yes", "--skip-archive"]
    for selection in SELECTIONS:
        subprocess.run([*command, *selection, f"--clean-before-timestamp={before.isoformat()}"])
    for folder in (settings.home() / "logs", settings.home() / "airflow" / "logs"):
        logs.delete_old(folder, days=KEPT_DAYS)
    for log in (settings.home() / "logs").glob("*.log"):
        logs.rotate(log)


if __name__ == "__main__":
    time.sleep(FIRST_WAIT.total_seconds())
    while True:
        clean()
        time.sleep(timedelta(days=1).total_seconds())
