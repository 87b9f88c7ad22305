"""Closing the runs that ended before their audit could say so."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, Engine, text

from causal_etl.warehouse.database import open_session

# Given a DAG's id and a run's id, the run's state in Airflow, or None if Airflow has no such run.
AirflowState = Callable[[str, str], str | None]

_ATTEND = text("SELECT pg_advisory_lock_shared(hashtext('causal.run'), hashtext(:airflow_run_id))")
_UNATTENDED = text("""
    SELECT run_id, dag_id, airflow_run_id, mode, started_at < now() - interval '1 day' AS is_old FROM causal.runs
    WHERE state = 'running' AND started_at < now() - interval '5 seconds' AND NOT EXISTS (
        SELECT FROM pg_locks
        WHERE locktype = 'advisory' AND classid = hashtext('causal.run')::oid AND objid = hashtext(airflow_run_id)::oid
    )
""")
_CLOSE = text("""
    WITH closed AS (
        UPDATE causal.runs SET state = 'failed', error = concat_ws(' ', :cause, error)
        WHERE run_id = (
            SELECT run_id FROM causal.runs WHERE run_id = :run_id AND state = 'running' FOR UPDATE SKIP LOCKED
        )
        RETURNING run_id
    )
    UPDATE causal.intakes SET state = 'failed' WHERE run_id IN (TABLE closed) AND state = 'running'
""")


@contextmanager
def attending(engine: Engine) -> Iterator[Callable[[str], object]]:
    """Gives a function that claims a run, by its `airflow_run_id`, for as long as this process stays in the block."""
    with open_session(engine) as session:
        try:
            yield lambda airflow_run_id: session.execute(_ATTEND, {"airflow_run_id": airflow_run_id})
        finally:
            session.invalidate()  # or the pool would keep the connection, and its lock


def close_abandoned(connection: Connection, airflow_state: AirflowState | None = None) -> None:
    """Without `airflow_state`, only the runs of commands can be judged."""
    for run in connection.execute(_UNATTENDED).all():
        cause = None
        if run.mode in ("manual", "replay"):
            cause = "The command was stopped before the run ended."
        elif airflow_state:
            state = airflow_state(run.dag_id, run.airflow_run_id)
            if state in ("failed", "success"):
                cause = f"Airflow marked the run {state} before its audit ran."
            elif state is None and run.is_old:  # a younger one may belong to another Airflow
                cause = "The run never ended, and Airflow has no record of it."
        if cause:
            connection.execute(_CLOSE, {"run_id": run.run_id, "cause": cause})
