"""Puts in place what the DAGs need from an Airflow deployment. Every step can be repeated."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from airflow.configuration import conf
from airflow.models.pool import Pool
from sqlalchemy import Engine

from causal_etl import settings
from causal_etl.airflow.names import GPU_POOL, TRAINING_POOL
from causal_etl.models.registry import catalogue
from causal_etl.storage import Bucket, open_store
from causal_models.folder import SHIPPED, locate

POOLS = {
    GPU_POOL: (2, "Batches of documents in the models at once"),
    TRAINING_POOL: (1, "Retraining, kept apart so that it never holds up ingestion"),
}


def create_pools() -> Iterator[str]:
    """A pool that exists keeps its size."""
    for name, (slots, description) in POOLS.items():
        pool = Pool.get_pool(name) or Pool.create_or_update_pool(name, slots, description, include_deferred=False)
        yield f"Pool {name}, of size {pool.slots}"


def size_default_pool(slots: int) -> Iterator[str]:
    """Airflow reads its setting for this only when it first creates its database."""
    Pool.create_or_update_pool(Pool.DEFAULT_POOL_NAME, slots, "Default pool", include_deferred=False)
    yield f"Pool {Pool.DEFAULT_POOL_NAME}, of size {slots}"


def install_files() -> Iterator[str]:
    """Copy the DAG files and the plugin into Airflow's own folders."""
    for original, copy in files_to_install():
        if original.resolve() != copy.resolve():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(original, copy)
        yield f"File {copy}"


def files_to_install() -> Iterator[tuple[Path, Path]]:
    for folder in (settings.bundled("dags"), settings.bundled("plugins")):
        target = Path(conf.get_mandatory_value("core", f"{folder.name}_folder")).expanduser()
        for original in sorted(folder.glob("*.py")):
            yield original, target / original.name


def stores() -> dict[str, str]:
    return {
        "CAUSAL_ETL_RAW_STORE": settings.raw_store(),
        "CAUSAL_ETL_REGISTRY": settings.registry(),
        "CAUSAL_ETL_DATA_DOCS": settings.data_docs(),
    }


def create_buckets() -> Iterator[str]:
    buckets = {store.name: store for store in map(open_store, stores().values()) if isinstance(store, Bucket)}
    for name, bucket in buckets.items():
        bucket.create()
        yield f"Bucket {name}"


def promote_once(engine: Engine, name: str) -> Iterator[str]:
    """Promote a model that has never been active. So no restart or upgrade undoes a later promotion or rollback."""
    with engine.begin() as connection:
        model = catalogue.find(connection, name) if name in SHIPPED else catalogue.add(connection, locate(name))
        if not any(row.location == model.location and row.activated_at for row in catalogue.listing(connection)):
            catalogue.promote(connection, model, reason="set-up")
    yield f"Model {model.version}"
