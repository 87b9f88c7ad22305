"""Taking in one source: fetch what has not been taken, keep its bytes, and hand them to the intake."""

import logging
from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection, Engine

from causal_etl import settings
from causal_etl.errors import Archived, Blocked, ItemError, NonRetryableError, NotReady, SourceError, summary_of
from causal_etl.pipeline.intake import Intake, stored_options
from causal_etl.pipeline.purge import ledger
from causal_etl.pipeline.turns import TurnOver
from causal_etl.raw_store import RawStore, open_raw_store
from causal_etl.sources import Context, Item, Source
from causal_etl.warehouse import files, runs, unread
from causal_etl.warehouse.database import open_session
from causal_etl.warehouse.files import RawFile
from causal_etl.warehouse.runs import Run

NO_HISTORY = "It keeps no history, so past days cannot be fetched. causal_news_latest takes in what it has now."
PURGED = "It was purged, so nothing is taken from it. `causal-etl purge --lift --source NAME` lets it in again."
STRAY_RECORDS = 2  # the hourly run often has only a record or two, and those are not a batch
NOTED_FIELDS = 5  # in the source's note; `unread_fields` has them all

Take = Callable[[Connection, Run, Source], list[SourceError]]

log = logging.getLogger(__name__)


def take_day(session: Connection, run: Run, source: Source) -> list[SourceError]:
    """The run's day, or with no day whatever is new."""
    intake = Intake(session, run)
    problems = take_items(session, intake, source, run.day)
    intake.commit()
    return problems


def ingest(engine: Engine, run: Run, source: Source, take: Take = take_day) -> None:
    """Commit all that can be taken, then raise if anything could not. An hourly run lets what is not ready wait."""
    in_the_past = run.mode in ("daily", "range")
    try:
        note = NO_HISTORY if in_the_past and not source.has_history else _take_all(engine, run, source, take)
    except TurnOver:
        raise
    except Exception as error:
        with engine.begin() as connection:
            runs.set_intake(connection, run, source.name, "failed", summary_of(error))
        raise
    if note:
        log.warning("%s: %s", source.name, note)
    with engine.begin() as connection:
        runs.set_intake(connection, run, source.name, "success", note)


def _take_all(engine: Engine, run: Run, source: Source, take: Take) -> str | None:
    """Returns a note of what was left for a later run, or left unread."""
    with open_session(engine) as session:
        if ledger.is_purged(session, source.name):
            if run.mode == "manual":
                raise NonRetryableError(PURGED)
            return PURGED
        problems = take(session, run, source)
        bad = files.mostly_bad(session, run, source.name)
        left_out = unread.describe(session, run.run_id, source.name)
    hourly = run.mode == "hourly"
    failures = [
        problem for problem in problems if not isinstance(problem, (Archived, NotReady) if hourly else Archived)
    ]
    if failures:
        kind = NonRetryableError if isinstance(failures[0], Blocked) else SourceError
        raise kind(describe(failures)) from failures[0]
    if bad and not (hourly and bad.quarantined <= STRAY_RECORDS):
        raise NonRetryableError(
            f"{bad.quarantined:,} of {bad.read:,} records{f' in {bad.file}' if bad.file else ''} were quarantined, "
            "and the rest were loaded. `causal-etl quarantine list` says why."
        )
    return " ".join([describe(problems)] if problems else left_out[:NOTED_FIELDS]) or None


def take_items(session: Connection, intake: Intake, source: Source, day: date | None) -> list[SourceError]:
    """Hand the intake what the source has for that day and has not given before. Returns what went wrong."""
    store = open_raw_store(settings.raw_store())
    last_taken = partial(files.last_taken, session, source.name, stored_options(source.read))
    problems: list[SourceError] = []
    try:
        for item in source.items(day, Context(last_taken=last_taken, engine=session.engine, patient=True)):
            if last_taken(item.key) == item.fingerprint:
                continue
            try:
                _take(item, source, day, store, intake)
            except ItemError as error:
                log.warning("%s: %s", source.name, error)
                problems.append(error)
    except SourceError as error:
        log.warning("%s: %s", source.name, error)
        problems.insert(0, error)
    return problems


def _take(item: Item, source: Source, day: date | None, store: RawStore, intake: Intake) -> None:
    with TemporaryDirectory(prefix="causal-etl-") as folder:
        path = Path(folder, "item")
        item.fetch(path)
        file = RawFile(
            source=source.name,
            origin=item.key,
            fingerprint=item.fingerprint,
            name=item.name,
            options=stored_options(source.read),
            raw_hash=store.put(path),
            rolling=not source.has_history,
            day=day,
        )
        try:
            intake.take(file, path)
        except MemoryError:
            raise ItemError(f"The worker ran out of memory on {item.name}. The next run tries it again.") from None


def describe(problems: list[SourceError]) -> str:
    return f"{problems[0]} ({len(problems) - 1:,} more in the log.)" if problems[1:] else str(problems[0])
