"""Each run's Data Docs: a page for every batch that was checked, and an index of them. They last 30 days."""

import uuid
from contextlib import suppress
from functools import cache
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import Engine, text

from causal_etl import settings
from causal_etl.pipeline.validation.suites import Outcome
from causal_etl.sources.bucket import Bucket
from causal_etl.warehouse.runs import Run

KEPT_DAYS = 30
_RUNS_PRUNED_AT_ONCE = 100  # so that no audit is held up for long

_RECORD = text("""
    INSERT INTO causal.validations (run_id, suite, checked, failed, page)
    VALUES (:run_id, :suite, :checked, :failed, :page)
""")
_PAGES = text("SELECT * FROM causal.validations WHERE run_id = :run_id ORDER BY validated_at")
_EXPIRED = text("""
    SELECT run_id FROM causal.runs
    WHERE started_at < now() - :days * interval '1 day'
      AND (data_docs IS NOT NULL OR run_id IN (SELECT run_id FROM causal.validations))
    ORDER BY run_id LIMIT :limit
""")
_FORGET = text("""
    WITH run AS (UPDATE causal.runs SET data_docs = NULL WHERE run_id = :run_id)
    DELETE FROM causal.validations WHERE run_id = :run_id RETURNING suite, page
""")
_INDEX = """<!DOCTYPE html>
<meta charset="utf-8"><title>Data Docs of run {run_id}</title>
<body style="font-family: system-ui; margin: 2rem"><h1>Data Docs of run {run_id}</h1><ol>{entries}</ol>{note}
"""
_ENTRY = '<li><a href="{page}">{suite}</a>: {checked:,} checked, {failed:,} quarantined</li>'


def report(engine: Engine, run: Run, outcome: Outcome) -> None:
    from great_expectations import RunIdentifier
    from great_expectations.render.renderer import ExpectationSuitePageRenderer, ValidationResultsPageRenderer

    name = outcome.suite.name
    outcome.result.meta["run_id"] = RunIdentifier(run_name=f"run {run.run_id}")
    page = f"validations/{name}/{run.run_id}/batches/{uuid.uuid4().hex}.html"  # the depth that the page's links expect
    for path, content in (
        (page, ValidationResultsPageRenderer().render(outcome.result)),
        (_suite_page(name), ExpectationSuitePageRenderer().render(outcome.suite)),
    ):
        _write(run, path, _view().render(content, show_how_to_buttons=False))
    counts = {"checked": outcome.checked, "failed": len(outcome.failures)}
    with engine.begin() as connection:
        connection.execute(_RECORD, {"run_id": run.run_id, "suite": name, "page": page, **counts})


def write_index(engine: Engine, run: Run) -> str:
    """Returns where the index is."""
    with engine.connect() as connection:
        pages = connection.execute(_PAGES, {"run_id": run.run_id}).mappings().all()
    entries = "".join(_ENTRY.format_map({**page, "page": escape(page["page"])}) for page in pages)
    note = "" if pages else "This run had nothing new to check."
    return _write(run, "index.html", _INDEX.format(run_id=run.run_id, entries=entries, note=note))


def prune(engine: Engine) -> None:
    """Delete old runs' pages, each by name, since the folder or bucket may hold other things."""
    with engine.connect() as connection:
        expired = connection.scalars(_EXPIRED, {"days": KEPT_DAYS, "limit": _RUNS_PRUNED_AT_ONCE}).all()
    for run_id in expired:
        with engine.begin() as connection:  # if a page cannot be deleted, the rows stay for the next try
            checked = connection.execute(_FORGET, {"run_id": run_id}).all()
            _delete(run_id, {"index.html", *(path for suite, page in checked for path in (_suite_page(suite), page))})


@cache
def _view() -> Any:
    """Kept, because a new one compiles all its templates again."""
    from great_expectations.render.view import DefaultJinjaPageView

    return DefaultJinjaPageView()


def _suite_page(suite: str) -> str:
    return f"expectations/{suite}.html"


def _root(run_id: int) -> str:
    return f"{settings.data_docs().rstrip('/')}/{run_id}/"


def _write(run: Run, path: str, html: str) -> str:
    root = _root(run.run_id)
    if root.startswith("s3://"):
        with TemporaryDirectory() as folder:
            Path(folder, "page.html").write_text(html, encoding="utf-8")
            Bucket(root).upload(Path(folder, "page.html"), path)
    else:
        Path(root, path).parent.mkdir(parents=True, exist_ok=True)
        Path(root, path).write_text(html, encoding="utf-8")
    return root + path


def _delete(run_id: int, paths: set[str]) -> None:
    root = _root(run_id)
    if root.startswith("s3://"):
        bucket = Bucket(root)
        for path in paths:
            bucket.delete(path)
        return
    for path in paths:
        Path(root, path).unlink(missing_ok=True)
        with suppress(OSError):  # the last page takes its folders with it
            for folder in Path(path).parents:
                Path(root, folder).rmdir()
