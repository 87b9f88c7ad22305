"""The warehouse's record of each retraining run."""

import json
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Connection, text

from causal_etl.errors import UserError
from causal_etl.models.registry import store

Part = Literal["classifier", "extractor"]
Outcome = Literal["promoted", "rejected", "superseded", "registered", "abandoned"]

_START = text("""
    INSERT INTO causal.retrainings (part, snapshot, sentences, active_version, parent_version, student_version)
    VALUES (:part, :snapshot, :sentences, :active_version, :parent_version, :student_version)
    RETURNING *
""")
_FIND = text("""
    SELECT * FROM causal.retrainings WHERE retraining_id = coalesce(:id, retraining_id)
    ORDER BY retraining_id DESC LIMIT 1
""")
_TRIED = text("""
    SELECT FROM causal.retrainings
    WHERE (part, snapshot, active_version, parent_version) = (:part, :snapshot, :active_version, :parent_version)
        AND outcome IN ('promoted', 'rejected', 'registered')
""")
_UNFINISHED = text("SELECT * FROM causal.retrainings WHERE part = :part AND outcome IS NULL")
_REPORT = text("UPDATE causal.retrainings SET report = :report WHERE retraining_id = :id")
_END = text("""
    WITH forgotten AS (DELETE FROM causal.snapshot_sentences WHERE retraining_id = :id)
    UPDATE causal.retrainings SET outcome = :outcome, finished_at = now() WHERE retraining_id = :id
""")


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    part: Part
    snapshot: str
    sentences: int
    active_version: str
    parent_version: str
    student_version: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Job(Plan):
    retraining_id: int
    report: list[dict[str, Any]] | None  # for each candidate: its version, its parent's, and the comparisons
    outcome: Outcome | None
    started_at: datetime
    finished_at: datetime | None

    @property
    def key(self) -> str:
        return f"{self.retraining_id}-{self.snapshot[:12]}"

    @property
    def staging(self) -> str:
        """Where its tasks leave weights for one another, since workers share no disk."""
        return store.location_of(f"staging/{self.key}")


def start(connection: Connection, plan: Plan) -> Job:
    return Job(**connection.execute(_START, asdict(plan)).mappings().one())


def get(connection: Connection, retraining_id: int | None) -> Job:
    """By its id, or else the latest."""
    if not (row := connection.execute(_FIND, {"id": retraining_id}).mappings().first()):
        raise UserError(f"There is no retraining {retraining_id or 'yet'}.")
    return Job(**row)


def was_tried(connection: Connection, plan: Plan) -> bool:
    return bool(connection.execute(_TRIED, asdict(plan)).rowcount)


def unfinished(connection: Connection, part: Part) -> list[Job]:
    return [Job(**row) for row in connection.execute(_UNFINISHED, {"part": part}).mappings()]


def save_report(connection: Connection, job: Job, report: list[dict[str, Any]]) -> None:
    connection.execute(_REPORT, {"id": job.retraining_id, "report": json.dumps(report)})


def end(connection: Connection, job: Job, outcome: Outcome) -> None:
    connection.execute(_END, {"id": job.retraining_id, "outcome": outcome})
