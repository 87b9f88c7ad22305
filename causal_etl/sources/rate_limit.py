"""A limit on requests that every worker shares, with Postgres as the meeting place."""

import time

from sqlalchemy import Engine, func, select


def wait_for_turn(engine: Engine | None, service: str, per_second: float) -> None:
    """Return at least 1/per_second after the last caller did, in any process that uses the same database.

    Each caller sleeps while it holds a lock. That needs no shared clock, and a killed worker's lock dies with it.
    """
    if engine is None:
        time.sleep(1 / per_second)
        return
    with engine.begin() as connection:
        connection.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(f"causal rate {service}", 0))))
        connection.execute(select(func.pg_sleep(1 / per_second)))
