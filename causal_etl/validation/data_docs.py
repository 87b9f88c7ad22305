"""Each run's Data Docs: a page for every batch that was checked, and an index of them."""

import uuid
from functools import cache
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import Engine, text

from causal_etl import settings
from causal_etl.sources.bucket import Bucket
from causal_etl.validation.suites import Outcome
from causal_etl.warehouse.runs import Run

_RECORD = text("""
    INSERT INTO causal.validations (run_id, suite, checked, failed, page)
    VALUES (:run_id, :suite, :checked, :failed, :page)
""")
_PAGES = text("SELECT * FROM causal.validations WHERE run_id = :run_id ORDER BY validated_at")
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
        (f"expectations/{name}.html", ExpectationSuitePageRenderer().render(outcome.suite)),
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


@cache
def _view() -> Any:
    """Kept, because a new one compiles all its templates again."""
    from great_expectations.render.view import DefaultJinjaPageView

    return DefaultJinjaPageView()


def _write(run: Run, path: str, html: str) -> str:
    root = f"{settings.data_docs().rstrip('/')}/{run.run_id}/"
    if root.startswith("s3://"):
        with TemporaryDirectory() as folder:
            Path(folder, "page.html").write_text(html, encoding="utf-8")
            Bucket(root).upload(Path(folder, "page.html"), path)
    else:
        Path(root, path).parent.mkdir(parents=True, exist_ok=True)
        Path(root, path).write_text(html, encoding="utf-8")
    return root + path
