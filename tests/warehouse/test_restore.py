"""A warehouse with data in it keeps its rows through the runbook's backup and restore."""

import shutil
import subprocess
from dataclasses import replace
from datetime import date

import pytest
from sqlalchemy import inspect

from causal_etl import settings
from causal_etl.airflow.local.postgres import program
from causal_etl.airflow.local.warehouse import url_of
from causal_etl.analysis import feedback
from causal_etl.pipeline.replay import replay
from causal_etl.readers import ReadOptions
from causal_etl.warehouse.database import connect
from causal_etl.warehouse.quarantine import Selection
from causal_etl.warehouse.schema import migrate
from causal_models.spans import Span
from tests.pipeline.conftest import pipeline  # noqa: F401  (a fixture)
from tests.pipeline.harness import article

DAY = date(2024, 1, 2)


@pytest.fixture
def in_use(pipeline):  # noqa: F811
    """Holds a story with two copies, a quarantined record, and a document that is still to be extracted."""
    pipeline.write(article(0), article(0, id="copy"), article(1), "{broken")
    pipeline.run()
    pipeline.write(article(2), name="late.jsonl")
    pipeline.ingest()
    return pipeline


def everything(warehouse):
    catalogue = inspect(warehouse.engine)
    names = catalogue.get_table_names("causal") + catalogue.get_view_names("causal")
    return {name: sorted(warehouse.column(f"SELECT r::text FROM causal.{name} r")) for name in names}


def test_a_backup_restored_and_backfilled_ends_with_the_same_rows(in_use, postgres, tmp_path, monkeypatch):
    [(document_id, *edges)] = in_use.rows("""
        SELECT document_id, cause_start, cause_end, effect_start, effect_end FROM causal.search('fuel')
    """)
    with in_use.engine.begin() as connection:
        feedback.mark_wrong(connection, document_id, Span(*edges[:2]), Span(*edges[2:]), author="analyst")
    dump = subprocess.check_output([program("pg_dump"), "--format=custom", url_of(in_use.engine)])
    raw_store = shutil.copytree(settings.raw_store(), tmp_path / "raw")
    backed_up = everything(in_use)

    in_use.write(article(3), name="after-the-backup.jsonl")
    in_use.run(DAY)
    undisturbed = in_use.snapshot()

    monkeypatch.setenv("CAUSAL_ETL_RAW_STORE", str(raw_store))
    empty = postgres.database("restored")
    subprocess.run([program("pg_restore"), "--dbname", empty], input=dump, check=True)
    restored = replace(in_use, engine=connect(empty))
    migrate(restored.engine)
    assert everything(restored) == backed_up

    assert restored.run(DAY).read == 1
    assert replay(restored.engine, Selection(), ReadOptions()).read == 4
    assert restored.snapshot() == undisturbed
    assert len(restored.rows("SET LOCAL ROLE causal_analyst; SELECT FROM causal.search('sales')")) == 3
    restored.engine.dispose()
