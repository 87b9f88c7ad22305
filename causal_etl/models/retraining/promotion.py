"""The end of a run: promote its candidate, or say why not."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, Engine

from causal_etl.errors import NonRetryableError
from causal_etl.models.registry import catalogue
from causal_etl.models.retraining import jobs
from causal_etl.models.retraining.jobs import Job, Outcome
from causal_etl.storage import open_store
from causal_etl.warehouse.database import lock_writes

REPORT_COLUMNS = (
    "model", "measure", "parent", "parent_interval", "candidate", "candidate_interval", "change", "change_interval",
    "passed",
)  # fmt: skip

_MEANINGS = {
    None: "It is still running, or it failed.",
    "promoted": "The candidate was promoted. Trigger causal_news_range to extract earlier days again.",
    "rejected": "The candidate was rejected: it is worse than its parent on the promotion set.",
    "superseded": "The candidate was not promoted: the active model changed during the run.",
    "registered": "The candidate was not promoted: the ensemble is active, and only a GPU retrains that.",
    "abandoned": "It failed, and a later run took its place.",
}


def decide(engine: Engine, retraining_id: int) -> Job:
    """Safe to repeat: a second call changes nothing, even after a rollback."""
    with engine.begin() as connection:
        lock_writes(connection)  # nobody moves the pointer between the check and the promotion
        job = jobs.get(connection, retraining_id)
        if not job.outcome:
            jobs.end(connection, job, _settle(connection, job))
        job = jobs.get(connection, retraining_id)
    open_store(job.staging).clear()
    return job


def _settle(connection: Connection, job: Job) -> Outcome:
    if not job.report:
        raise NonRetryableError("The candidate has not been evaluated. Clear the evaluate task.")
    heir = next((entry for entry in job.report if entry["parent"] == job.active_version), None)
    if not all(row["passed"] for row in (heir or job.report[0])["comparisons"]):
        return "rejected"
    if not heir:
        return "registered"
    if catalogue.ensure_active(connection).version != job.active_version:
        return "superseded"
    candidate = catalogue.find(connection, heir["candidate"])
    catalogue.promote(connection, candidate, reason=f"retraining {job.retraining_id}")
    return "promoted"


def describe(job: Job) -> str:
    return (
        f"Retraining {job.retraining_id} took the {job.part} of {job.parent_version} further, on {job.sentences:,} of "
        f"your sentences (snapshot {job.snapshot[:12]}). {_MEANINGS[job.outcome]}"
    )


def report_rows(job: Job) -> Iterator[dict[str, Any]]:
    for entry in job.report or ():
        for row in entry["comparisons"]:
            yield {"model": entry["candidate"], **row}
