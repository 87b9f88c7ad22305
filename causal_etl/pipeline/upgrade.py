"""Bringing a warehouse up to this version: its schema, and then the rows that are worked out from what it stores."""

import logging
import math
import time

from sqlalchemy import Engine

from causal_etl.enrich.rules import mark_outdated
from causal_etl.warehouse.schema import migrate

SECONDS_IN_A_RUN = 300  # a large warehouse catches up over several runs, so that the news is not held up

log = logging.getLogger(__name__)


def upgrade(engine: Engine, *, seconds: float = math.inf) -> None:
    """Outdated rows stay visible until their turn, and each batch commits, so this can be stopped and resumed."""
    migrate(engine)
    with engine.begin() as connection:
        left = mark_outdated(connection)
    if not left:
        return
    from causal_etl.enrich import refresh  # slow to import, and seldom needed

    log.warning("Bringing the rows of %s documents up to date with today's rules and lists.", f"{left:,}")
    deadline = time.monotonic() + seconds
    for _ in refresh.catch_up(engine):
        if time.monotonic() >= deadline:
            return
