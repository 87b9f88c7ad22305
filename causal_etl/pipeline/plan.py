"""The plan stage: settle which model a run uses, and which documents it is to extract."""

from collections.abc import Sequence

from sqlalchemy import Engine

from causal_etl import settings
from causal_etl.errors import NonRetryableError
from causal_etl.models.registry import catalogue, store
from causal_etl.warehouse import queue
from causal_etl.warehouse.runs import Run
from causal_models.devices import may_have_gpu

BATCH_CHARACTERS = {"cpu": 2_000_000, "gpu": 30_000_000}  # enough work to repay starting a task and loading a model


def plan(engine: Engine, run: Run, *, released: Sequence[int] = ()) -> list[int]:
    """The run's batches. A replay gets the documents that it has `released`, and the ones that it loaded."""
    with engine.begin() as connection:
        model = queue.pinned(connection, run) or catalogue.ensure_active(connection)
    with engine.begin() as connection:  # apart from that, so that planning years does not hold the write lock
        batches = queue.make_batches(connection, run, model.version, released, batch_characters())
    if batches:
        store.keep_shipped(model)
    return batches


def batch_characters() -> int:
    """Unless told otherwise, the model workers are taken to be like this machine."""
    size = settings.batch_size() or ("gpu" if may_have_gpu() else "cpu")
    if size.isdecimal() and int(size):
        return int(size)
    # Compose gives its list of profiles.
    if sizes := [BATCH_CHARACTERS[name] for name in size.split(",") if name in BATCH_CHARACTERS]:
        return min(sizes)
    raise NonRetryableError(f"CAUSAL_ETL_BATCH_SIZE must be cpu, gpu or a number of characters, not {size!r}.")
