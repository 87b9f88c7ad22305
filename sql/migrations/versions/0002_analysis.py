"""The analyst's side: companies, stories, feedback, the views, the tables behind them, and the read-only role."""

from pathlib import Path

from alembic import op

revision = "0002"
down_revision = "0001"

TABLES = Path(__file__).with_suffix(".sql")
VIEWS = Path(__file__).parents[2] / "views"


def upgrade() -> None:
    views = ("cause_effects", "driver_trends", "coverage", "search", "as_of", "comments", "analyst_role")
    for script in (TABLES, *(VIEWS / f"{name}.sql" for name in views)):
        op.get_bind().exec_driver_sql(script.read_text(encoding="utf-8"), execution_options={"no_parameters": True})
