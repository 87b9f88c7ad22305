"""Runs the migrations inside the transaction that `causal_etl.warehouse.schema.migrate` opens."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], version_table_schema="causal")
context.run_migrations()
