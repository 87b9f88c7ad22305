"""The `airflow` command, with what our tasks import already loaded: `python -m causal_etl.airflow.preloaded ARGUMENTS`.

A scheduler with the LocalExecutor, or a Celery worker, forks each task from itself. So what it has loaded is free to
the task, which would otherwise spend longer on imports than on a small day's news.
"""

import gc
from contextlib import suppress
from importlib import import_module

from causal_etl.errors import UserError

MODULES = (
    "causal_etl.airflow.tasks",
    "causal_etl.airflow.worker",
    "causal_etl.pipeline.ingest_range",
    "causal_etl.pipeline.replay",  # and with it every other stage
    "causal_models.loading",
    "causal_models.inference.onnx_scorer",
)


def preload() -> None:
    """Imports and read-only tables. No connection and no model, since those do not survive a fork."""
    from causal_etl import readers, settings
    from causal_etl.pipeline.validation.suites import import_great_expectations

    for module in MODULES:
        import_module(module)
    import_great_expectations()
    for sample in settings.SAMPLES.iterdir():  # each reader loads its library, and its tables, on first use
        list(readers.read(sample, name=sample.name, options=readers.ReadOptions()))
    with suppress(UserError):  # a mistake in the user's topics is for a task to report
        _derive_a_row()


def _derive_a_row() -> None:
    """The tables of companies, topics and wordings are built on first use too."""
    from causal_etl.documents import Document
    from causal_etl.enrich.derived import derive
    from causal_etl.enrich.topics import load_topics
    from causal_models.links import Link
    from causal_models.spans import Span

    effect, cause = "Apple shares fell 5% on Monday", "the government shutdown hit oil prices"
    text = f"{effect} as {cause}"
    label = Link(Span(text.index(cause), len(text)), Span(0, len(effect)), attributes={"metric": "other"})
    derive(Document(id="", position="", text=text), [(label, Span(0, len(text)))], None, load_topics())


if __name__ == "__main__":
    gc.disable()  # imports make a million objects and no garbage
    from airflow.__main__ import main

    preload()
    gc.freeze()  # or each task's first collection would copy every page
    gc.enable()
    main()
