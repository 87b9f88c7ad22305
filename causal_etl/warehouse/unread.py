"""The fields and parts of files that the readers left out."""

from collections.abc import Sequence
from dataclasses import asdict

from sqlalchemy import Connection, text

from causal_etl.documents import Unread
from causal_etl.warehouse.bulk import copy_rows
from causal_etl.warehouse.files import Reading

_OF_RUN = text("""
    SELECT min(name) AS name, count(*) - 1 AS others, detail
    FROM causal.unread_fields u JOIN causal.files USING (file_id) JOIN causal.runs r ON r.run_id = u.run_id
    WHERE u.run_id = :run_id AND source = coalesce(:source, source) AND taken_at >= started_at
    GROUP BY detail ORDER BY name, detail
""")


def record(connection: Connection, reading: Reading, unread: Sequence[Unread]) -> None:
    rows = [{"run_id": reading.run_id, "file_id": reading.file_id, **asdict(each)} for each in unread]
    copy_rows(connection, "causal.unread_fields", rows)


def describe(connection: Connection, run_id: int, source: str | None = None) -> list[str]:
    """A line for each field, however many files have it."""
    return [
        f"{name}{f' and {others:,} more' if others else ''}: unread: {detail}"
        for name, others, detail in connection.execute(_OF_RUN, {"run_id": run_id, "source": source})
    ]
