"""The analyst's side: companies, stories, feedback, the views, the tables behind them, and the read-only role."""

from pathlib import Path

from alembic import op
from sqlalchemy import text

revision = "0002"
down_revision = "0001"

TABLES = Path(__file__).with_suffix(".sql")
VIEWS = Path(__file__).parents[2] / "views"
DOCUMENTS_AT_ONCE = 1000


def upgrade() -> None:
    run(TABLES.read_text(encoding="utf-8"))
    run(view("cause_effects"))
    # A function that selected from the view could not reach the search index, or the rows that are no longer shown.
    columns = op.get_bind().execute(text("TABLE causal.cause_effects LIMIT 0")).keys()
    before, after = ", ".join(columns).split(", copies, ")
    for name in ("driver_trends", "coverage", "search", "as_of", "comments", "analyst_role"):
        run(view(name).replace(":columns_before_copies", before).replace(":columns_after_copies", after))
    # The views read tables that are filled as documents load, so those already loaded must be put through too.
    loaded = op.get_bind().scalars(text("SELECT document_id FROM causal.documents ORDER BY document_id"))
    for document_ids in loaded.partitions(DOCUMENTS_AT_ONCE):
        from causal_etl.analysis import hooks  # only if needed, since every command imports this file

        hooks.documents_loaded(op.get_bind(), document_ids)


def view(name: str) -> str:
    return (VIEWS / f"{name}.sql").read_text(encoding="utf-8")


def run(script: str) -> None:
    op.get_bind().exec_driver_sql(script, execution_options={"no_parameters": True})
