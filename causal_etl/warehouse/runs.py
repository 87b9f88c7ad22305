"""The record of each run: its sources, its counts and how it ended."""

from datetime import date
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, Row, text

from causal_etl.warehouse.abandoned import close_abandoned

Mode = Literal["daily", "hourly", "range", "manual", "replay"]

# A retry of the start task has done nothing, and is not worth keeping.
_KEEP_ATTEMPT = text("""
    INSERT INTO causal.run_attempts SELECT run_id, started_at, to_jsonb(r) FROM causal.runs r
    WHERE dag_id = :dag_id AND airflow_run_id = :airflow_run_id AND (state <> 'running' OR read + planned > 0)
    ON CONFLICT DO NOTHING
""")
_START = text("""
    INSERT INTO causal.runs (dag_id, airflow_run_id, mode, day) VALUES (:dag_id, :airflow_run_id, :mode, :day)
    ON CONFLICT (dag_id, airflow_run_id) DO UPDATE SET
        day = excluded.day, model_version = NULL, state = 'running', error = NULL, started_at = now(),
        finished_at = NULL, read = 0, new = 0, unchanged = 0, quarantined = 0, planned = 0, extracted = 0,
        relations = 0, undated = 0
    RETURNING run_id, mode, day
""")
_FORGET = text("""
    WITH intakes AS (DELETE FROM causal.intakes WHERE run_id = :run_id)
    DELETE FROM causal.batches WHERE run_id = :run_id
""")
_SET_INTAKE = text("""
    INSERT INTO causal.intakes (run_id, source, state, message) VALUES (:run_id, :source, :state, :message)
    ON CONFLICT (run_id, source) DO UPDATE SET state = excluded.state, message = excluded.message
""")
_FINISH = text("""
    UPDATE causal.runs SET state = :state, error = :error, data_docs = :data_docs, finished_at = now()
    WHERE run_id = :run_id RETURNING *
""")
_PROGRESS = text("""
    SELECT (SELECT count(*) FROM causal.documents d WHERE d.run_id = r.run_id), r.planned,
           r.extracted + count(s.candidates), r.extracted + count(s.relations)
    FROM causal.runs r
    LEFT JOIN (causal.batches CROSS JOIN unnest(document_ids) AS document_id) b USING (run_id)
    LEFT JOIN causal.staging s USING (document_id, model_version)
    WHERE r.run_id = :run_id GROUP BY r.run_id
""")


class Run(NamedTuple):
    run_id: int
    mode: Mode
    day: date | None  # a daily run's


class Progress(NamedTuple):
    """Counts of documents."""

    loaded: int
    planned: int
    classified: int
    extracted: int


def start(
    connection: Connection, dag_id: str, airflow_run_id: str, mode: Mode, sources: list[str], day: date | None = None
) -> Run:
    """Open a run. One that is cleared in Airflow starts afresh, and so pins the model that is active by then."""
    values = {"dag_id": dag_id, "airflow_run_id": airflow_run_id, "mode": mode, "day": day}
    close_abandoned(connection)
    connection.execute(_KEEP_ATTEMPT, values)
    run = Run(*connection.execute(_START, values).one())
    connection.execute(_FORGET, {"run_id": run.run_id})
    for source in sources:
        set_intake(connection, run, source, "running")
    return run


def find(connection: Connection, dag_id: str, airflow_run_id: str) -> Run | None:
    row = connection.execute(
        text("SELECT run_id, mode, day FROM causal.runs WHERE dag_id = :dag_id AND airflow_run_id = :airflow_run_id"),
        {"dag_id": dag_id, "airflow_run_id": airflow_run_id},
    ).first()
    return Run(*row) if row else None


def set_intake(connection: Connection, run: Run, source: str, state: str, message: str | None = None) -> None:
    connection.execute(_SET_INTAKE, {"run_id": run.run_id, "source": source, "state": state, "message": message})


def unfinished_intakes(connection: Connection, run: Run) -> list[tuple[str, str | None]]:
    """Each source that did not succeed, with its message."""
    query = text("SELECT source, message FROM causal.intakes WHERE run_id = :run_id AND state <> 'success' ORDER BY 1")
    return [(source, message) for source, message in connection.execute(query, {"run_id": run.run_id})]


def note_failure(connection: Connection, run: Run, error: str) -> None:
    """Leave a task's error for the audit, which cannot see Airflow's logs."""
    update = text("UPDATE causal.runs SET error = :error WHERE run_id = :run_id AND state = 'running'")
    connection.execute(update, {"run_id": run.run_id, "error": error})


def finish(connection: Connection, run: Run, *, error: str | None, data_docs: str | None) -> Row[Any]:
    outcome = {"state": "failed" if error else "success", "error": error, "data_docs": data_docs}
    return connection.execute(_FINISH, {"run_id": run.run_id, **outcome}).one()


def progress(connection: Connection, run_id: int) -> Progress:
    return Progress(*connection.execute(_PROGRESS, {"run_id": run_id}).one())


def summary(connection: Connection, run: Run) -> Row[Any]:
    return connection.execute(text("SELECT * FROM causal.runs WHERE run_id = :run_id"), {"run_id": run.run_id}).one()


def describe(summary: Row[Any]) -> str:
    undated = f"Undated: {summary.undated:,} of the new documents, which trends and back-tests leave out\n"
    return (
        f"Records: {summary.read:,} read = {summary.new:,} new + {summary.unchanged:,} unchanged"
        f" + {summary.quarantined:,} quarantined\n"
        f"{undated if summary.undated else ''}"
        f"Relations: {summary.relations:,} found in {summary.extracted:,} documents"
    )
