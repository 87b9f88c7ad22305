"""Noticing work that kills its worker outright, as a segfault does, and so never raises an exception."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import Connection, text

FATAL_CRASHES = 3  # fewer may be bad luck, such as a machine being restarted

_CRASHES = text("""
    SELECT work, count(*) AS crashes FROM causal.claims
    WHERE work = ANY (:work) AND backend NOT IN (SELECT pid FROM pg_stat_activity) GROUP BY work
""")
_CLAIM = text("INSERT INTO causal.claims (work, backend) SELECT unnest(CAST(:work AS text[])), pg_backend_pid()")
_RELEASE = text("DELETE FROM causal.claims WHERE work = ANY (:work)")


def crashes(session: Connection, work: Sequence[str]) -> dict[str, int]:
    """How many workers in a row have died on each piece of work, if any have."""
    return {row.work: row.crashes for row in session.execute(_CRASHES, {"work": list(work)})}


@contextmanager
def claimed(session: Connection, work: Sequence[str]) -> Iterator[None]:
    """Leave a mark that only the death of this process can leave behind. `session` must autocommit."""
    session.execute(_CLAIM, {"work": list(work)})
    try:
        yield
    finally:
        release(session, work)


def release(session: Connection, work: Sequence[str]) -> None:
    session.execute(_RELEASE, {"work": list(work)})
