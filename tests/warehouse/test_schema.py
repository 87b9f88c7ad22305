import subprocess
import sys

import pytest
from sqlalchemy import inspect, text

from causal_etl.errors import UserError
from causal_etl.warehouse.bulk import copy_rows
from causal_etl.warehouse.database import connect
from causal_etl.warehouse.schema import migrate

UNCOMMENTED = """
    SELECT c.relname, a.attname
    FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
    WHERE c.relnamespace = 'causal'::regnamespace AND c.relkind IN ('r', 'v') AND c.relname <> 'alembic_version'
      AND col_description(c.oid, a.attnum) IS NULL
"""


def test_many_workers_can_migrate_an_empty_database_at_once(database_url):
    engine = connect(database_url)
    script = (
        "import sys; from causal_etl.warehouse import database, schema; schema.migrate(database.connect(sys.argv[1]))"
    )
    workers = [subprocess.Popen([sys.executable, "-c", script, database_url]) for _ in range(3)]
    assert [worker.wait() for worker in workers] == [0, 0, 0]
    tables = set(inspect(engine).get_table_names("causal"))
    engine.dispose()
    assert {"documents", "extractions", "relations", "quarantine", "models", "runs"} <= tables


def test_every_column_has_a_comment(engine):
    with engine.connect() as connection:
        assert connection.execute(text(UNCOMMENTED)).all() == []


def test_a_newer_schema_is_refused(engine):
    with engine.begin() as connection:
        connection.execute(text("UPDATE causal.alembic_version SET version_num = '9999'"))
    with pytest.raises(UserError, match="newer causal-etl"):
        migrate(engine)


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg"])
def test_any_postgres_url_uses_psycopg2(scheme):
    assert connect(f"{scheme}://me@localhost/news").driver == "psycopg2"


@pytest.mark.parametrize("url", ["news", "mysql://me:secret@localhost/news", "postgresql://me:secret@localhost:x/"])
def test_other_urls_are_refused_without_showing_the_password(url):
    with pytest.raises(UserError, match="must look like") as refusal:
        connect(url)
    assert "secret" not in str(refusal.value)


def test_copy_keeps_awkward_text_as_it_is(engine):
    awkward = ["", "NULL", "\\.", "a\n\\.\nb", 'say "no", {twice}\\', "\r\n\t", "\\N", "Müller’s 📉"]
    rows = [{"n": n, "one": value, "many": [value, "x"]} for n, value in enumerate(awkward)]
    rows.append({"n": len(rows), "one": None, "many": []})
    with engine.begin() as connection:
        connection.execute(text("CREATE TEMP TABLE copied (n int, one text, many text[])"))
        copy_rows(connection, "copied", rows)
        assert connection.execute(text("SELECT * FROM copied ORDER BY n")).mappings().all() == rows
