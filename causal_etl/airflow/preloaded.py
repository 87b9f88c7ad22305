"""The `airflow` command, with what our tasks import already loaded: `python -m causal_etl.airflow.preloaded ARGUMENTS`.

A scheduler with the LocalExecutor, or a Celery worker, forks each task from itself. So what it has loaded is free to
the task, which would otherwise spend longer on imports than on a small day's news.
"""

import gc
from importlib import import_module

MODULES = (
    "causal_etl.airflow.tasks",
    "causal_etl.airflow.worker",
    "causal_etl.pipeline.ingest_range",
    "causal_etl.pipeline.replay",  # and with it every other stage
    "causal_models.loading",
    "causal_models.inference.onnx_scorer",
)


def preload() -> None:
    """Imports and read-only tables. No connection, thread or model, since those do not survive a fork."""
    from causal_etl import readers, settings
    from causal_etl.pipeline.validation.suites import import_great_expectations

    for module in MODULES:
        import_module(module)
    import_great_expectations()
    for sample in settings.SAMPLES.iterdir():  # each reader loads its library, and its tables, on first use
        list(readers.read(sample, name=sample.name, options=readers.ReadOptions()))


if __name__ == "__main__":
    gc.disable()  # imports make a million objects and no garbage
    from airflow.__main__ import main

    preload()
    gc.freeze()  # or each task's first collection would copy every page
    gc.enable()
    main()
