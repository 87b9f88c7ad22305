"""A warehouse with data in it keeps its rows through an upgrade, and through the runbook's backup and restore."""

import shutil
import subprocess
from dataclasses import replace
from datetime import date

import pytest
from alembic import command
from sqlalchemy import inspect, text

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

REVISIONS = sorted(path.name[:4] for path in (settings.bundled("sql") / "migrations" / "versions").glob("*.py"))
DAY = date(2024, 1, 2)
STORED_COLUMNS = """
    SELECT string_agg(quote_ident(column_name), ', ') FROM information_schema.columns
    WHERE table_schema = 'causal' AND table_name = :table AND is_generated = 'NEVER'
"""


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


def take_back_to(warehouse, revision, monkeypatch):
    """Build the schema of that revision, and fill it with as much of the present rows as it has room for."""
    warehouse.rows("ALTER SCHEMA causal RENAME TO present")
    with monkeypatch.context() as patch:
        upgrade = command.upgrade
        patch.setattr(command, "upgrade", lambda config, _: upgrade(config, revision))
        migrate(warehouse.engine)
    with warehouse.engine.begin() as connection:
        connection.execute(text("SET LOCAL session_replication_role = replica"))  # no triggers, so any order will do
        for table in set(inspect(connection).get_table_names("causal")) - {"alembic_version"}:
            columns = connection.scalar(text(STORED_COLUMNS), {"table": table})
            rows = f"SELECT {columns} FROM present.{table}"
            connection.execute(text(f"INSERT INTO causal.{table} ({columns}) OVERRIDING SYSTEM VALUE {rows}"))
        for sequence in inspect(connection).get_sequence_names("causal"):
            connection.execute(text(f"SELECT setval('causal.{sequence}', last_value) FROM present.{sequence}"))
        connection.execute(text("DROP SCHEMA present CASCADE"))


@pytest.mark.parametrize("revision", REVISIONS[:-1])
def test_an_earlier_schema_is_upgraded_with_its_data(in_use, monkeypatch, revision):
    before = in_use.snapshot()
    take_back_to(in_use, revision, monkeypatch)
    assert in_use.column("TABLE causal.alembic_version") == [revision]

    migrate(in_use.engine)
    assert in_use.column("TABLE causal.alembic_version") == REVISIONS[-1:]
    assert in_use.snapshot() == before
    assert in_use.run().extracted == 1
    assert in_use.causes() == ["demand weakened", "fuel prices rose", "the dollar strengthened"]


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
