"""Bulk loading with COPY."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

from psycopg2 import sql
from sqlalchemy import Connection


def copy_rows(connection: Connection, table: str, rows: Sequence[Mapping[str, Any]]) -> None:
    """Append rows that all have the same keys. A list or tuple is a text array; JSON is given as a string."""
    if not rows:
        return
    statement = sql.SQL("COPY {} ({}) FROM STDIN (FORMAT csv)").format(
        sql.Identifier(*table.split(".")), sql.SQL(", ").join(map(sql.Identifier, rows[0]))
    )
    lines = io.StringIO("".join(",".join(_field(row[name]) for name in rows[0]) + "\n" for row in rows), newline="")
    with connection.connection.dbapi_connection.cursor() as cursor:  # type: ignore[union-attr]
        cursor.copy_expert(statement, lines, size=1 << 20)


def _field(value: Any) -> str:
    if value is None:
        return ""  # only an unquoted empty field is NULL
    if isinstance(value, list | tuple):
        value = "{" + ",".join('"' + item.replace("\\", "\\\\").replace('"', '\\"') + '"' for item in value) + "}"
    return '"' + str(value).replace('"', '""') + '"'
