"""Each run's Data Docs: a page for every batch that was checked, and an index of them. They last 30 days."""

import uuid
from functools import cache
from html import escape
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from sqlalchemy import Engine, text

from causal_etl import settings
from causal_etl.pipeline.validation.suites import Outcome
from causal_etl.storage import open_store
from causal_etl.warehouse.runs import Run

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
_PAGE = """<!DOCTYPE html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title><style>{style}</style><h1>{title}</h1>{body}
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
        _write(run, path, f"The {name} of run {run.run_id}", _sections(content))
    counts = {"checked": outcome.checked, "failed": len(outcome.failures)}
    with engine.begin() as connection:
        connection.execute(_RECORD, {"run_id": run.run_id, "suite": name, "page": page, **counts})


def write_index(engine: Engine, run: Run) -> str:
    """Returns where the index is."""
    with engine.connect() as connection:
        pages = connection.execute(_PAGES, {"run_id": run.run_id}).mappings().all()
    entries = "".join(_ENTRY.format_map({**page, "page": escape(page["page"])}) for page in pages)
    body = f"<ol>{entries}</ol>" if pages else "This run had nothing new to check."
    return _write(run, "index.html", f"Data Docs of run {run.run_id}", body)


def prune(engine: Engine) -> None:
    """Delete old runs' pages, each by name, since the folder or bucket may hold other things."""
    with engine.connect() as connection:
        expired = connection.scalars(_EXPIRED, {"days": settings.KEPT_DAYS, "limit": _RUNS_PRUNED_AT_ONCE}).all()
    store = open_store(settings.data_docs())
    for run_id in expired:
        with engine.begin() as connection:  # if a page cannot be deleted, the rows stay for the next try
            checked = connection.execute(_FORGET, {"run_id": run_id}).all()
            for path in {"index.html", *(path for suite, page in checked for path in (_suite_page(suite), page))}:
                store.delete(f"{run_id}/{path}")


def _sections(content: Any) -> str:
    """Great Expectations' report without the page around it, which loads scripts, styles and logos from other sites."""
    from lxml import etree, html

    page = html.fromstring(_view().render(content, show_how_to_buttons=False))
    etree.strip_elements(page, "script", "img", with_tail=False)
    return "".join(html.tostring(section, encoding="unicode") for section in page.find_class("ge-section"))


@cache
def _view() -> Any:
    """Kept, because a new one compiles all its templates again."""
    from great_expectations.render.view import DefaultJinjaPageView

    return DefaultJinjaPageView()


def _suite_page(suite: str) -> str:
    return f"expectations/{suite}.html"


def _write(run: Run, path: str, title: str, body: str) -> str:
    store, key = open_store(settings.data_docs()), f"{run.run_id}/{path}"
    with NamedTemporaryFile(buffering=0) as page:
        page.write(
            _PAGE.format(title=title, style=Path(__file__).with_suffix(".css").read_text("utf-8"), body=body).encode()
        )
        store.upload(Path(page.name), key)
    return store.url(key)
