"""Deleting models that nothing needs."""

from collections.abc import Iterator

from sqlalchemy import Engine, text

from causal_etl.models.registry import store
from causal_etl.storage import Folder, open_store
from causal_etl.warehouse import models
from causal_etl.warehouse.database import lock_writes

# Only what retraining made: a model that a user added may be their one copy. A model that has made rows, or that can
# be rolled back to, has been active.
_FORGET_ONE = text("""
    DELETE FROM causal.models WHERE version = (
        SELECT version FROM causal.models
        WHERE version IN (
            SELECT entry ->> 'candidate' FROM causal.retrainings, jsonb_array_elements(report) AS entry
            WHERE finished_at < now() - :days * interval '1 day'
        ) AND version NOT IN (
            SELECT model_version FROM causal.activations
            UNION SELECT parent_version FROM causal.retrainings
            UNION SELECT student_version FROM causal.retrainings WHERE student_version IS NOT NULL
        ) LIMIT 1
    ) RETURNING version, location
""")


def delete_unused_candidates(engine: Engine, *, days: int) -> Iterator[str]:
    """Retraining's candidates that nobody has promoted in that many days. Yields each one's version."""
    while True:
        with engine.begin() as connection:  # if the files cannot be deleted, the row stays for the next try
            lock_writes(connection)  # nobody promotes it meanwhile
            if not (model := connection.execute(_FORGET_ONE, {"days": days}).first()):
                return
            if model.location == store.location_of(model.version):
                open_store(model.location).clear()
        yield model.version


def delete_stale_downloads(engine: Engine) -> Iterator[str]:
    """This machine's copies of models in S3, except those in use. Any of them can be fetched again."""
    with engine.connect() as connection:
        in_use = set(connection.scalars(text("SELECT model_version FROM causal.runs WHERE state = 'running'")))
        in_use |= {active.version} if (active := models.active(connection)) else set()
    for copy in store.downloads().glob("*/"):
        if copy.name not in in_use:
            Folder(copy).clear()
            yield copy.name
