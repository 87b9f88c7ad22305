"""Bringing a warehouse up to this version: its schema, and then the rows that are worked out from what it stores."""

import logging
import math
import time

from sqlalchemy import Engine, text

from causal_etl.warehouse.schema import migrate

SECONDS_IN_A_RUN = 300  # a large warehouse catches up over several runs, so that the news is not held up

log = logging.getLogger(__name__)


def upgrade(engine: Engine, *, seconds: float = math.inf) -> None:
    """Outdated rows stay visible until their turn, and each batch commits, so this can be stopped and resumed."""
    migrate(engine)
    with engine.connect() as connection:
        left = connection.scalar(text("SELECT count(*) FROM causal.outdated_documents"))
    if not left:
        return
    from causal_etl.enrich import refresh  # slow to import, and seldom needed

    log.warning("Bringing the rows of %s documents up to date with this version.", f"{left:,}")
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with engine.begin() as connection:
            if not refresh.catch_up(connection):
                return
