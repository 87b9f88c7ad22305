"""The tasks of `causal_cleanup`."""

import logging
from pathlib import Path

from airflow.sdk import task

from causal_etl.airflow.names import DAG_IDS
from causal_etl.settings import KEPT_DAYS

log = logging.getLogger(__name__)


@task
def clean_worker() -> None:
    """Delete this machine's old logs of our DAGs, and the downloaded models that it no longer uses."""
    from airflow.configuration import conf

    from causal_etl.airflow import logs, worker
    from causal_etl.models.registry import cleaning

    folder = Path(conf.get_mandatory_value("logging", "base_log_folder"))
    deleted = sum(logs.delete_old(folder / f"dag_id={dag_id}", days=KEPT_DAYS) for dag_id in DAG_IDS)
    with worker.warehouse() as engine:
        log.info("Deleted %d logs, and the downloads %s", deleted, list(cleaning.delete_stale_downloads(engine)))


@task
def clean_registry() -> None:
    """Delete the old candidates of retraining that were never promoted."""
    from causal_etl.airflow import worker
    from causal_etl.models.registry import cleaning

    with worker.warehouse() as engine:
        log.info("Deleted the models %s", list(cleaning.delete_unused_candidates(engine, days=KEPT_DAYS)))
