"""The start of a run: whether there is anything to learn, and which models are to learn it."""

import logging
from pkgutil import resolve_name

from sqlalchemy import Connection, Engine

from causal_etl import settings
from causal_etl.errors import NonRetryableError
from causal_etl.models.registry import catalogue
from causal_etl.models.retraining import jobs, snapshots
from causal_etl.models.retraining.jobs import Job, Part, Plan
from causal_etl.storage import open_store
from causal_etl.warehouse.models import RegisteredModel
from causal_models.folder import SHIPPED
from causal_models.training.finetune import is_ensemble
from causal_models.training.syllabus import Syllabus

log = logging.getLogger(__name__)


class NothingNew(Exception):
    """The run has nothing to learn. The message says why."""


def chosen_syllabus() -> Syllabus:
    try:
        syllabus = resolve_name(settings.syllabus())
    except (ValueError, ImportError, AttributeError) as error:
        raise NonRetryableError(f"CAUSAL_ETL_SYLLABUS must name a Syllabus as module:name: {error}") from error
    if not isinstance(syllabus, Syllabus):
        raise NonRetryableError(f"CAUSAL_ETL_SYLLABUS names a {type(syllabus).__name__}, not a Syllabus.")
    return syllabus


def begin(engine: Engine, part: Part, syllabus: Syllabus) -> Job:
    """Take the snapshot, and pin the models to start from."""
    _abandon_failed_runs(engine, part)
    in_files = list(snapshots.from_files())
    with engine.connect() as connection:
        if not in_files and not any(snapshots.from_feedback(connection)):
            raise NothingNew(f"No sentence has been marked complete, and {settings.labels()} has no labels.")
    held_out = syllabus.held_out()  # slow, so it comes before the lock that loads wait for
    in_files = [one for one in in_files if not held_out.holds(one.text)]
    with engine.begin() as connection:
        active = catalogue.ensure_active(connection)
        reviewed = [one for one in snapshots.from_feedback(connection) if not held_out.holds(one.text)]
        if not (labelled := snapshots.distinct(in_files + reviewed)):
            raise NothingNew("Every labelled sentence is in the promotion set, which is never trained on.")
        fast = _latest(connection, ensemble=False)
        ensemble = _latest(connection, ensemble=True) if syllabus.trains_ensemble() else None
        plan = Plan(
            part=part,
            snapshot=snapshots.digest(one.line for one in labelled),
            sentences=len(labelled),
            active_version=active.version,
            parent_version=(ensemble or fast).version,
            student_version=fast.version if ensemble else None,
        )
        learnt = catalogue.manifest(connection, active).data.get(data_key(part)) == plan.snapshot
        if learnt or jobs.was_tried(connection, plan):
            raise NothingNew(f"The labels have not changed since the {part} was last retrained.")
        job = jobs.start(connection, plan)
        snapshots.save(connection, job, labelled)
    log.info("Retraining %d: the %s of %s, on %d sentences", job.retraining_id, part, job.parent_version, len(labelled))
    return job


def data_key(part: Part) -> str:
    """Under this name a model's manifest records the last snapshot that this part of it learnt."""
    return f"{part} snapshot"


def _latest(connection: Connection, *, ensemble: bool) -> RegisteredModel:
    """The last model of this sort that was promoted and not rolled back, or else the shipped one."""
    for model in reversed(catalogue.standing(connection)):
        if is_ensemble(catalogue.manifest(connection, model)) == ensemble:
            return catalogue.find(connection, model.location) if model.location in SHIPPED else model
    return catalogue.find(connection, "ensemble" if ensemble else "fast")


def _abandon_failed_runs(engine: Engine, part: Part) -> None:
    """Each DAG has one run at a time, so any that is unfinished has failed."""
    with engine.connect() as connection:
        failed = jobs.unfinished(connection, part)
    for job in failed:
        open_store(job.staging).clear()
        with engine.begin() as connection:
            jobs.end(connection, job, "abandoned")
