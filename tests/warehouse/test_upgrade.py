"""A warehouse that the first release made keeps its rows through an upgrade, and ends like a fresh one."""

import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from sqlalchemy import column, inspect, select, table, text

import causal_models
from causal_etl import settings
from causal_etl.airflow.local.postgres import program
from causal_etl.airflow.local.warehouse import url_of
from causal_etl.cli.main import cli
from causal_etl.errors import UserError
from causal_etl.models.registry import catalogue
from causal_etl.pipeline.upgrade import upgrade
from causal_etl.raw_store import open_raw_store
from causal_etl.warehouse import models
from causal_etl.warehouse.bulk import copy_rows
from causal_etl.warehouse.database import connect
from causal_etl.warehouse.identity.keys import sha256
from causal_etl.warehouse.schema import migrate

RELEASED = Path(__file__).with_name("release-0.1.0")
# Worked out from the other tables, by rules that a release may improve. The views say whether that went right.
DERIVED = {"alembic_version", "statements", "story_bands", "story_members", "story_drivers", "driver_counts"}
SAID = """
    SELECT published_at, cause, effect, signal, kind, modality, role, direction, metric, drivers, confidence, verdict,
        quote, title, url, copies, model_version, document_id, relation_id, cause_start, effect_start
    FROM causal.cause_effects
"""
KNOWN = """
    SELECT text, CAST(known_at AT TIME ZONE 'UTC' AS text)
    FROM causal.documents JOIN causal.document_times USING (document_id)
"""
LATEST = "SELECT DISTINCT ON (identity) text FROM causal.documents ORDER BY identity, revision DESC"
USERS_VIEWS = """
    CREATE VIEW public.falls AS SELECT * FROM causal.cause_effects WHERE direction = 'down';
    CREATE VIEW public.costs AS SELECT * FROM causal.search('costs');
    CREATE VIEW public.known AS SELECT * FROM causal.cause_effects_as_of('infinity');
    CREATE MATERIALIZED VIEW public.trends AS SELECT * FROM causal.driver_trends;
"""


def restore(url):
    subprocess.run([program("pg_restore"), "--no-owner", "--dbname", url, RELEASED / "warehouse.dump"], check=True)
    return connect(url)


def rows(engine, query):
    with engine.begin() as connection:
        return sorted(map(str, connection.execute(text(query) if isinstance(query, str) else query)))


def schema_of(engine):
    dump = [program("pg_dump"), "--schema-only", "--schema=causal", "--restrict-key=same", url_of(engine)]
    return subprocess.check_output(dump, text=True).splitlines()


@pytest.fixture(scope="module")
def upgraded(postgres):
    """The upgraded warehouse, and what each of some queries gave before."""
    engine = restore(postgres.database("upgraded"))
    with engine.begin() as connection:
        connection.execute(text(USERS_VIEWS))
    old = inspect(engine)
    stored = {
        name: select(table(name, *(column(each["name"]) for each in old.get_columns(name, "causal")), schema="causal"))
        for name in set(old.get_table_names("causal")) - DERIVED
    }
    users = {name: select(table(name, column("cause"), column("effect"))) for name in ("falls", "costs", "known")}
    queries = stored | users | {"cause_effects": SAID}
    before = {name: rows(engine, query) for name, query in queries.items()}
    upgrade(engine)
    yield SimpleNamespace(engine=engine, queries=queries, before=before)
    engine.dispose()


@pytest.fixture
def released(database_url):
    engine = restore(database_url)
    yield engine
    engine.dispose()


def test_every_row_is_still_there_and_so_are_the_users_views(upgraded):
    for name in ("cause_effects", "feedback", "purges", "quarantine", "retrainings", "falls", "costs", "known"):
        assert upgraded.before[name], name
    for name, query in upgraded.queries.items():
        assert rows(upgraded.engine, query) == upgraded.before[name], name
    assert len(rows(upgraded.engine, "SELECT DISTINCT verdict FROM causal.feedback")) == 5
    assert rows(upgraded.engine, "TABLE causal.outdated_documents") == []


def test_the_schema_is_that_of_a_fresh_install(upgraded, engine):
    assert schema_of(upgraded.engine) == schema_of(engine)


def test_the_raw_store_opens(upgraded):
    with upgraded.engine.connect() as connection:
        digests = connection.scalars(text("SELECT DISTINCT raw_hash FROM causal.files")).all()
    assert len(digests) == 4
    for digest in digests:
        with open_raw_store(str(RELEASED / "raw")).open(digest) as path:
            assert path.stat().st_size


def test_an_edited_view_reaches_a_warehouse_with_users_views_on_it(engine, tmp_path, monkeypatch):
    with engine.begin() as connection:
        connection.execute(text(USERS_VIEWS))
    edited = shutil.copytree(settings.bundled("sql"), tmp_path / "sql")
    [view] = edited.glob("views/*_cause_effects.sql")
    definition, rest = view.read_text().rsplit("FROM causal.statement_details", 1)
    view.write_text(f"{definition}, identity FROM causal.statement_details{rest}")
    monkeypatch.setattr(settings, "bundled", lambda name: edited)
    migrate(engine)
    assert rows(engine, "SELECT count(identity) FROM causal.search('costs')") == ["(0,)"]
    assert rows(engine, "SELECT count(*) FROM public.costs, public.known, public.falls") == ["(0,)"]


def test_commands_leave_the_users_own_database_as_it_is(released):
    assert CliRunner().invoke(cli, ["sql", "select count(*) from cause_effects"]).exit_code == 0
    assert "causal-etl setup" in CliRunner().invoke(cli, ["quarantine", "list"]).stderr
    assert rows(released, "TABLE causal.alembic_version") == ["('0005',)"]


def test_setup_migrates_it_even_where_there_is_no_airflow(released, tmp_path, monkeypatch):
    monkeypatch.delenv("AIRFLOW_HOME")
    monkeypatch.setenv("HOME", str(tmp_path))
    assert CliRunner().invoke(cli, ["setup"]).exit_code == 0
    assert CliRunner().invoke(cli, ["quarantine", "list"]).exit_code == 0


def test_new_shipped_weights_take_over_and_the_old_rows_stay(released):
    before = rows(released, SAID)
    upgrade(released)
    with released.begin() as connection:
        catalogue.ensure_active(connection)
        assert models.active(connection).version == causal_models.locate("fast").version
    assert rows(released, SAID) == before


def test_a_users_own_model_stays_active(released):
    promote = "INSERT INTO causal.activations (model_version, reason) SELECT version, 'mine' FROM causal.models"
    with released.begin() as connection:
        own = connection.scalar(text(f"{promote} WHERE location <> 'fast' RETURNING model_version"))
    upgrade(released)
    with released.begin() as connection:
        assert catalogue.ensure_active(connection).version == own


def test_views_from_a_newer_release_are_not_put_back(engine):
    with engine.begin() as connection:
        connection.execute(text("UPDATE causal.applied_views SET checksum = 'other', package_version = '99.0'"))
    with pytest.raises(UserError, match="newer causal-etl"):
        migrate(engine)


def test_verdicts_that_one_action_wrote_are_withdrawn_together_after_the_upgrade(upgraded):
    actions = "SELECT array_agg(verdict ORDER BY feedback_id) FROM causal.feedback GROUP BY action_id"
    expected = [["added"], ["fixed"], ["right", "right", "reviewed"], ["right"], ["wrong"]]
    assert rows(upgraded.engine, actions) == [str((verdicts,)) for verdicts in expected]


def add_released(engine, **columns):
    """A document as the first release would have stored it."""
    with engine.begin() as connection:
        like = connection.execute(text("SELECT source, file_id, run_id, first_seen_at FROM causal.documents")).first()
        own = {"text_hash": sha256(columns["text"]), "external_id": "1", "position": "row 1", "tickers": []}
        row = (
            like._asdict() | own | {"identity": own["text_hash"][:32], "published_precision": "time", "sections": "[]"}
        )
        copy_rows(connection, "causal.documents", [row | columns])


def test_dates_that_were_too_early_are_corrected_and_hidden_stories_come_back(released):
    filing = {"publisher": "SEC EDGAR", "global_id": "0000000007-24-000001"}
    dates = {
        "Placeholder": ("2024-01-12 00:00Z", {}, "2024-01-13 12:00:00"),
        "Before the cut-off": ("2024-01-12 22:29Z", filing | {"form": "8-K"}, "2024-01-12 22:29:00"),
        "Before a long weekend": ("2024-01-12 22:31Z", filing | {"form": "8-K"}, "2024-01-16 11:00:00"),
        "An ownership report": ("2024-01-12 22:31Z", filing | {"form": "4"}, "2024-01-12 22:31:00"),
    }
    for name, (stored, columns, _) in dates.items():
        add_released(released, text=name, published_at=stored, **columns)
    texts = ["Tin fell 5% because mines reopened.", "Tin fell 6% because mines reopened.", "Wheat rose on a drought."]
    for revision, (content, day) in enumerate(zip(texts, (15, 15, 16), strict=True), start=1):
        add_released(released, text=content, identity="a" * 32, revision=revision, published_at=f"2024-01-{day} 09:00Z")
    upgrade(released)
    with released.connect() as connection:
        known = dict(connection.execute(text(KNOWN)).all())
        latest = connection.scalars(text(LATEST)).all()
    assert {name: known[name] for name in dates} == {name: expected for name, (*_, expected) in dates.items()}
    assert [content in latest for content in texts] == [False, True, True]
