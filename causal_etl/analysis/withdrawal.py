"""Taking verdicts back. An action goes whole, and so does every later one that could not have been taken without it."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, Row, text

from causal_etl.enrich import refresh
from causal_etl.errors import UserError
from causal_etl.warehouse.database import lock_writes

_ACTIONS = text("SELECT feedback_id, action_id FROM causal.feedback WHERE feedback_id = ANY(:ids)")
_ROWS = text("SELECT * FROM causal.feedback WHERE action_id = :action_id")
_LATER = text("""
    SELECT * FROM causal.feedback WHERE sentence = :sentence AND feedback_id > :feedback_id ORDER BY feedback_id
""")
_MOVE = text("""
    WITH gone AS (DELETE FROM causal.feedback WHERE feedback_id = ANY(:ids) RETURNING *)
    INSERT INTO causal.withdrawn_feedback SELECT *, coalesce(:author, current_user) FROM gone
""")


def reach(connection: Connection, feedback_ids: Collection[int]) -> list[Row[Any]]:
    """The rows of `feedback` that withdrawing these would take away, oldest first."""
    lock_writes(connection)
    actions: dict[int, int] = dict(connection.execute(_ACTIONS, {"ids": list(feedback_ids)}).all())
    if unknown := set(feedback_ids) - set(actions):
        raise UserError(f"There is no feedback {min(unknown)}. It may have just been withdrawn.")
    waiting = set(actions.values())
    reached: dict[int, Sequence[Row[Any]]] = {}
    while waiting:
        action_id = waiting.pop()
        reached[action_id] = connection.execute(_ROWS, {"action_id": action_id}).all()
        for row in reached[action_id]:
            later = connection.execute(_LATER, {"sentence": row.sentence, "feedback_id": row.feedback_id}).all()
            waiting |= set(_built_on(row, later)) - set(reached)
    return sorted((row for rows in reached.values() for row in rows), key=lambda row: row.feedback_id)


def remove(connection: Connection, rows: Sequence[Row[Any]], author: str | None) -> None:
    """Move what `reach` gave to `withdrawn_feedback`."""
    connection.execute(_MOVE, {"ids": [row.feedback_id for row in rows], "author": author})
    for document_id, sentence in {(row.document_id, row.sentence) for row in rows}:
        refresh.feedback_changed(connection, document_id, sentence)


def _built_on(verdict: Row[Any], later: Sequence[Row[Any]]) -> Iterator[int]:
    """The actions that judged the statement which this verdict made, or called its sentence complete as it left it."""
    made = _made_by(verdict)
    for row in later:
        if row.verdict == "reviewed" or (made and row.judged == made):
            yield row.action_id
        if _made_by(row) == made:
            made = None  # from here on, that statement is another verdict's


def _made_by(verdict: Row[Any]) -> list[list[int]] | None:
    return [verdict.label["cause"], verdict.label["effect"]] if verdict.verdict in ("fixed", "added") else None
