"""The warehouse's record of purges."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, Row, text

from causal_etl.errors import UserError
from causal_etl.pipeline.purge.rules import Rule

_RECORD = text("""
    WITH purge AS (
        INSERT INTO causal.purges (kind, value) VALUES (:kind, :value)
        ON CONFLICT (kind, value) DO UPDATE SET value = excluded.value RETURNING purge_id
    )
    INSERT INTO causal.purged_documents (mark, purge_id)
    SELECT unnest(CAST(:marks AS text[])), purge_id FROM purge ON CONFLICT DO NOTHING
""")
_MARKS = text("""
    SELECT mark FROM causal.purged_documents JOIN causal.purges USING (purge_id) WHERE (kind, value) = (:kind, :value)
""")
_PURGED_AMONG = text("SELECT mark FROM causal.purged_documents WHERE mark = ANY (:marks)")
_LIFT = text("DELETE FROM causal.purges WHERE (kind, value) = (:kind, :value)")
# A file with no records is a feed's bookmark, which would hide its entries behind a 304.
_TAKE_AGAIN = text("UPDATE causal.files SET fingerprint = '' WHERE purged_at IS NOT NULL OR read = 0")


def entries(connection: Connection) -> Sequence[Row[Any]]:
    query = text("SELECT kind, value, date_trunc('second', purged_at) FROM causal.purges ORDER BY purge_id")
    return connection.execute(query).all()


def rules(connection: Connection) -> list[Rule]:
    return [Rule(entry.kind, entry.value) for entry in entries(connection)]


def is_purged(connection: Connection, source: str) -> bool:
    return Rule("source", source) in rules(connection)


def record(connection: Connection, rule: Rule, marks: Collection[str] = ()) -> None:
    connection.execute(_RECORD, rule._asdict() | {"marks": list(marks)})


def marks(connection: Connection, rule: Rule) -> set[str]:
    return set(connection.scalars(_MARKS, rule._asdict()))


def purged_among(connection: Connection, marks: list[str]) -> set[str]:
    return set(connection.scalars(_PURGED_AMONG, {"marks": marks}))


def lift(connection: Connection, rule: Rule) -> None:
    """Stop keeping it out, and have the files that purges cut down fetched again."""
    if not connection.execute(_LIFT, rule._asdict()).rowcount:
        raise UserError(f"There is no purge of {rule}. `causal-etl purge --list` shows those in force.")
    connection.execute(_TAKE_AGAIN)


def hold_off_purges(session: Connection) -> None:
    session.detach()  # closing it now ends the database session, and the lock with it
    session.execute(text("SELECT pg_advisory_lock_shared(hashtext('causal.purge'))"))


def hold_off_intake(session: Connection) -> None:
    """Wait for every file that is being taken in, and keep others waiting until the session closes."""
    session.detach()
    session.execute(text("SELECT pg_advisory_lock(hashtext('causal.purge'))"))
