"""The work queue: which documents are pending, in which batch, and the results staged for them between tasks."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, text

from causal_etl.warehouse.models import RegisteredModel
from causal_etl.warehouse.runs import Run
from causal_models.relations import Candidate, Relation

HOURLY_CHARACTERS = 50_000_000  # a backlog is worked off over several hourly runs, so that none holds up the next
MAX_BATCHES = 500  # Airflow maps a task over 1,024 values at most

_PINNED = text("""
    SELECT version, checksum, location FROM causal.runs JOIN causal.models ON version = model_version
    WHERE run_id = :run_id
""")
_PENDING_ON_DAYS = text("""
    CREATE TEMP TABLE pending ON COMMIT DROP AS
    SELECT document_id, characters, day, run_id FROM causal.documents d
    WHERE day BETWEEN :first_day AND :last_day AND NOT EXISTS (
        SELECT FROM causal.extractions e WHERE e.document_id = d.document_id AND e.model_version = :version
    )
""")
_NEVER_EXTRACTED = text("""
    CREATE TEMP TABLE pending ON COMMIT DROP AS
    SELECT document_id, characters, day, run_id FROM causal.documents d
    WHERE NOT EXISTS (SELECT FROM causal.extractions e WHERE e.document_id = d.document_id)
""")
_REPLAYED = text("""
    CREATE TEMP TABLE pending ON COMMIT DROP AS
    SELECT document_id, characters, day FROM causal.documents WHERE run_id = :run_id OR document_id = ANY (:released)
""")
# The time limits are for a run that died without a word, whose documents must not wait for ever.
_LEAVE_BACKFILLS_THEIR_WORK = text("""
    DELETE FROM pending WHERE day IN (
        SELECT day FROM causal.runs WHERE state = 'running' AND started_at > now() - interval '6 hours'
    ) OR day < current_date - 2 AND run_id IN (
        SELECT run_id FROM causal.runs
        WHERE mode = 'range' AND state = 'running' AND started_at > now() - interval '7 days'
    )
""")
_BEGIN_RANGE = text("UPDATE causal.ranges SET planned_at = now() WHERE run_id = :run_id RETURNING first_day, last_day")
_MAKE_BATCHES = text("""
    WITH measured AS (
        SELECT document_id, sum(characters) OVER (ORDER BY day DESC, document_id) - characters AS start,
               least(sum(characters) OVER (), :limit) AS total
        FROM pending p
        WHERE NOT EXISTS (SELECT FROM causal.quarantine q WHERE q.document_id = p.document_id AND q.stage = 'model')
    )
    INSERT INTO causal.batches (run_id, batch, document_ids)
    SELECT :run_id, floor(start * least(ceil(total / CAST(:batch_characters AS numeric)), :max_batches) / total),
           array_agg(document_id ORDER BY start)
    FROM measured WHERE start < total GROUP BY 2
    RETURNING batch, cardinality(document_ids) AS documents
""")
_PIN = text("""
    UPDATE causal.runs SET model_version = :version, planned = extracted + :pending, state = 'running', error = NULL
    WHERE run_id = :run_id
""")
_WAITING = text("""
    SELECT d.document_id, d.characters, s.candidates IS NOT NULL AS classified, s.relations IS NOT NULL AS extracted
    FROM causal.batches b
    JOIN causal.runs r USING (run_id)
    CROSS JOIN unnest(b.document_ids) WITH ORDINALITY AS listed (document_id, place)
    JOIN causal.documents d USING (document_id)
    LEFT JOIN causal.staging s ON (s.document_id, s.model_version) = (d.document_id, r.model_version)
    WHERE b.run_id = :run_id AND b.batch = :batch
      AND NOT EXISTS (
          SELECT FROM causal.extractions e WHERE (e.document_id, e.model_version) = (d.document_id, r.model_version)
      )
      AND NOT EXISTS (SELECT FROM causal.quarantine q WHERE q.document_id = d.document_id AND q.stage = 'model')
    ORDER BY place
""")
_FETCH = text("""
    SELECT d.document_id, d.text, s.candidates, s.relations
    FROM causal.documents d
    LEFT JOIN causal.staging s ON (s.document_id, s.model_version) = (d.document_id, :version)
    WHERE d.document_id = ANY (:document_ids) AND NOT EXISTS (
        SELECT FROM causal.extractions e WHERE (e.document_id, e.model_version) = (d.document_id, :version)
    )
    ORDER BY d.document_id
""")
_STAGE_CANDIDATES = text("""
    INSERT INTO causal.staging (document_id, model_version, candidates)
    SELECT document_id, :version, value
    FROM jsonb_each(:results) JOIN causal.documents ON document_id = key::bigint
    ON CONFLICT DO NOTHING
""")
_STAGE_RELATIONS = text("""
    UPDATE causal.staging SET relations = value FROM jsonb_each(:results)
    WHERE document_id = key::bigint AND model_version = :version
""")
# A failed run's batches stay for a while, so that its tasks can be cleared and run again.
_SWEEP = text("""
    WITH old_batches AS (
        DELETE FROM causal.batches b USING causal.runs r
        WHERE r.run_id = b.run_id AND (
            r.state = 'success' OR coalesce(r.finished_at, r.started_at) < now() - interval '30 days'
                AND (r.mode, r.state) <> ('range', 'running')
        )
    )
    DELETE FROM causal.staging s WHERE EXISTS (
        SELECT FROM causal.extractions e WHERE (e.document_id, e.model_version) = (s.document_id, s.model_version)
    ) OR s.model_version NOT IN (SELECT model_version FROM causal.batches JOIN causal.runs USING (run_id))
""")


class Waiting(NamedTuple):
    """A document of a batch that has no extraction yet, and how far it has got."""

    document_id: int
    characters: int
    classified: bool
    extracted: bool


class Staged(NamedTuple):
    document_id: int
    text: str
    candidates: list[Candidate] | None
    relations: list[Relation] | None


def make_batches(connection: Connection, run: Run, version: str, released: Sequence[int], size: int) -> list[int]:
    """Pin the run to a model, and split its pending documents into even batches of up to that many characters."""
    values = {"run_id": run.run_id, "version": version, "released": list(released)}
    first, last = connection.execute(_BEGIN_RANGE, values).one() if run.mode == "range" else (run.day, run.day)
    pending = _PENDING_ON_DAYS if first else _REPLAYED if run.mode == "replay" else _NEVER_EXTRACTED
    connection.execute(pending, values | {"first_day": first, "last_day": last})
    if hourly := run.mode == "hourly":
        connection.execute(_LEAVE_BACKFILLS_THEIR_WORK)
    connection.execute(text("DELETE FROM causal.batches WHERE run_id = :run_id"), values)
    sizes = {"batch_characters": size, "max_batches": MAX_BATCHES, "limit": HOURLY_CHARACTERS if hourly else None}
    made = connection.execute(_MAKE_BATCHES, values | sizes).all()
    connection.execute(_PIN, values | {"pending": sum(row.documents for row in made)})
    return sorted(row.batch for row in made)


def pinned(connection: Connection, run: Run) -> RegisteredModel | None:
    row = connection.execute(_PINNED, {"run_id": run.run_id}).first()
    return RegisteredModel(*row) if row else None


def batches(connection: Connection, run: Run) -> list[int]:
    query = text("SELECT batch FROM causal.batches WHERE run_id = :run_id ORDER BY batch")
    return list(connection.scalars(query, {"run_id": run.run_id}))


def waiting(connection: Connection, run: Run, batch: int) -> list[Waiting]:
    return [Waiting(*row) for row in connection.execute(_WAITING, {"run_id": run.run_id, "batch": batch})]


def fetch(connection: Connection, version: str, documents: Sequence[Waiting]) -> list[Staged]:
    """The texts and staged results of those documents that another run has not finished meanwhile."""
    values = {"version": version, "document_ids": [document.document_id for document in documents]}
    return [_staged(row) for row in connection.execute(_FETCH, values)]


def stage_candidates(connection: Connection, version: str, results: Mapping[int, list[Candidate]]) -> None:
    connection.execute(_STAGE_CANDIDATES, {"version": version, "results": json.dumps(results)})


def stage_relations(connection: Connection, version: str, results: Mapping[int, list[Relation]]) -> None:
    # JSON has no NaN. As null it reaches validation, which sets that relation aside.
    plain = json.loads(json.dumps(results, default=asdict), parse_constant=lambda _: None)
    connection.execute(_STAGE_RELATIONS, {"version": version, "results": json.dumps(plain)})


def sweep(connection: Connection) -> None:
    """Drop the batches and staged results that no run can still need."""
    connection.execute(_SWEEP)


def _staged(row: Row[Any]) -> Staged:
    candidates = row.candidates and [Candidate(*candidate) for candidate in row.candidates]
    relations = row.relations and [Relation(**each | {"drivers": tuple(each["drivers"])}) for each in row.relations]
    return Staged(row.document_id, row.text, candidates, relations)
