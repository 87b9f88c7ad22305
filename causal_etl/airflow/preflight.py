"""Checks of an Airflow deployment. Each returns what it found, or raises UserError with what to do."""

import filecmp
import tempfile
import uuid
from pathlib import Path

from airflow.configuration import conf
from airflow.models.dag import DagModel
from airflow.models.pool import Pool

from causal_etl import settings
from causal_etl.airflow.alerts import NOTIFIER, notifiers
from causal_etl.airflow.digest_tasks import DIGEST_NOTIFIER, digest_notifier
from causal_etl.airflow.names import GPU_QUEUE, INGEST_DAGS
from causal_etl.airflow.setup import POOLS, files_to_install, stores
from causal_etl.airflow.worker import warehouse
from causal_etl.errors import UserError
from causal_etl.models.registry import catalogue
from causal_etl.pipeline.inference import PLAIN_SENTENCE, load_model
from causal_etl.raw_store import open_raw_store
from causal_etl.sources import load_sources
from causal_etl.sources.check import check_source
from causal_models.devices import gpu_fault, has_card, usable_gpu


def dags() -> str:
    for original, copy in files_to_install():
        if copy.exists() and not filecmp.cmp(original, copy, shallow=False):
            raise UserError(f"{copy} differs from this version's. Run `causal-etl setup --install-files`.")
    for dag_id in INGEST_DAGS:
        dag = DagModel.get_dagmodel(dag_id)
        if dag is None or dag.is_stale:
            raise UserError(f"Airflow has not loaded {dag_id}. Run `causal-etl setup --install-files`, then wait.")
        if dag.is_paused:
            raise UserError(f"{dag_id} is paused, so its runs wait for ever. Run `airflow dags unpause {dag_id}`.")
    return f"{', '.join(INGEST_DAGS)} are loaded and not paused."


def pools() -> str:
    sizes = {pool.pool: pool.slots for pool in Pool.get_pools()}
    if missing := [name for name in POOLS if not sizes.get(name)]:
        raise UserError(f"No slots in {' or '.join(missing)}. Run `causal-etl setup`, or `airflow pools set`.")
    return ", ".join(f"{name} has {sizes[name]}" for name in POOLS) + "."


def queues() -> str:
    if "Celery" not in _executor():
        return f"{_executor()} needs no worker for the {GPU_QUEUE} queue."
    from airflow.providers.celery.executors.celery_executor import app

    workers = app.control.inspect(timeout=5).active_queues() or {}
    served = {queue["name"] for worker in workers.values() for queue in worker}
    needed = [conf.get_mandatory_value("operators", "default_queue"), GPU_QUEUE]
    if missing := ",".join(name for name in needed if name not in served):
        raise UserError(f"No worker serves {missing}. Start `airflow celery worker --queues {missing}`.")
    return f"Workers serve {' and '.join(needed)}."


def schema() -> str:
    with warehouse() as engine, engine.connect() as connection:
        if not connection.exec_driver_sql("SELECT to_regclass('causal.documents')").scalar():
            raise UserError("It has no tables yet. Run `causal-etl setup`.")
        if not connection.exec_driver_sql("SELECT has_table_privilege('causal.documents', 'INSERT')").scalar():
            raise UserError(f"{engine.url.username} may not write to it. Use the role that ran `causal-etl setup`.")
        return f"{engine.url.database} on {engine.url.host} can be written to."


def model() -> str:
    with warehouse() as engine, engine.connect() as connection:
        active = catalogue.upcoming(connection)
    load_model(active).extract([PLAIN_SENTENCE])
    return f"{active.version} runs on this machine."


def gpu() -> str:
    if fault := gpu_fault():
        raise UserError(f"This machine has an NVIDIA card that torch cannot use, so `fast` stays on the CPU: {fault}")
    if name := usable_gpu():
        return f"Models run on {name}."
    return "The card here is idle, since the torch extra is not installed." if has_card() else "None on this machine."


def shared_stores() -> str:
    on_disk = [name for name, location in stores().items() if location.startswith(str(settings.home()))]
    if on_disk and "LocalExecutor" not in _executor():
        raise UserError(f"Workers would each keep their own files. Set {', '.join(on_disk)} to S3 or a shared folder.")
    store = open_raw_store(settings.raw_store())
    with tempfile.NamedTemporaryFile(buffering=0) as probe:
        probe.write(uuid.uuid4().bytes)
        digest = store.put(Path(probe.name))
    with store.open(digest):
        store.delete(digest)
    return f"{settings.raw_store()} can be written, read and cleaned."


def alerts() -> str:
    return ", ".join(type(each).__name__ for each in notifiers()) or f"None. {NOTIFIER} turns them on."


def digests() -> str:
    notifier = digest_notifier()
    return type(notifier).__name__ if notifier else f"None. {DIGEST_NOTIFIER} turns them on."


def sources() -> str:
    declared = load_sources(settings.sources_file())
    if not declared:
        raise UserError(f"None are declared. Add them to {settings.sources_file()}, or set CAUSAL_ETL_SOURCES.")
    with warehouse() as engine:
        for source in declared.values():
            try:
                check_source(source, engine)
            except UserError as error:
                raise UserError(f"{source.name}: {error}") from error
    return f"Reached {', '.join(declared)}."


def _executor() -> str:
    return conf.get_mandatory_value("core", "executor").rpartition(".")[2]


CHECKS = {
    "dags": dags,
    "pools": pools,
    "queues": queues,
    "warehouse": schema,
    "model": model,
    "gpu": gpu,
    "stores": shared_stores,
    "alerts": alerts,
    "digests": digests,
    "sources": sources,
}
