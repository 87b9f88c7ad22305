"""How quickly the views answer with five million relations loaded. Needs about 10 GB of temporary space."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Engine, inspect, text

from benchmarks.figures import Figure
from causal_etl.airflow.local.postgres import Postgres
from causal_etl.enrich.counts import recount
from causal_etl.warehouse.database import connect
from causal_etl.warehouse.schema import migrate
from causal_models.relations import DRIVERS, METRICS

RELATIONS = 5_000_000
REPEATS = 7

_COUNTED_AT_ONCE = 5000

# Each is the commonest of its kind. The entity is the subject of 2.7% of rows, and the topic is in 2%.
QUERIES = {
    "one company, newest 100 rows": """
        SELECT * FROM causal.cause_effects WHERE ticker = 'T1' ORDER BY published_at DESC LIMIT 100""",
    "one company, all rows counted by metric": """
        SELECT metric, impact, count(*) FROM causal.cause_effects WHERE ticker = 'T1' GROUP BY 1, 2""",
    "one company, top drivers": """
        SELECT driver, sum(stories) FROM causal.driver_trends WHERE ticker = 'T1' GROUP BY 1 ORDER BY 2 DESC""",
    "one company as of a date, newest 100 rows": """
        SELECT * FROM causal.cause_effects_as_of('2023-06-01Z', 'published')
        WHERE ticker = 'T1' ORDER BY published_at DESC LIMIT 100""",
    "one driver, newest 100 rows": """
        SELECT * FROM causal.cause_effects WHERE drivers @> '{demand}' ORDER BY published_at DESC LIMIT 100""",
    "one driver, weekly trend over five years": """
        SELECT week, sum(stories) FROM causal.driver_trends WHERE driver = 'demand' GROUP BY 1 ORDER BY 1""",
    "one month, all rows counted by metric": """
        SELECT metric, impact, count(*) FROM causal.cause_effects
        WHERE published_at >= '2023-03-01Z' AND published_at < '2023-04-01Z' GROUP BY 1, 2""",
    "one month, drivers by metric": """
        SELECT driver, metric, sum(stories) FROM causal.driver_trends
        WHERE week >= '2023-03-01' AND week < '2023-04-01' GROUP BY 1, 2""",
    "a phrase in 0.1% of rows, newest 100": """
        SELECT * FROM causal.search('"port strike"') ORDER BY published_at DESC LIMIT 100""",
    "a rare word, newest 100": """
        SELECT * FROM causal.search('w29000') ORDER BY published_at DESC LIMIT 100""",
    "a word in 1% of rows, newest 100": """
        SELECT * FROM causal.search('tariffs') ORDER BY published_at DESC LIMIT 100""",
    "one entity, newest 100 rows": """
        SELECT * FROM causal.cause_effects WHERE subject = 'commodity:c1' ORDER BY published_at DESC LIMIT 100""",
    "one entity, all rows counted by metric": """
        SELECT metric, impact, count(*) FROM causal.cause_effects WHERE subject = 'commodity:c1' GROUP BY 1, 2""",
    "one entity as a cause, newest 100 rows": """
        SELECT * FROM causal.cause_effects WHERE cause_entities @> '{commodity:c1}'
        ORDER BY published_at DESC LIMIT 100""",
    "one topic, newest 100 rows": """
        SELECT * FROM causal.cause_effects WHERE topics @> '{topic 1}' ORDER BY published_at DESC LIMIT 100""",
    "a rare topic, newest 100 rows": """
        SELECT * FROM causal.cause_effects WHERE topics @> '{topic 900}' ORDER BY published_at DESC LIMIT 100""",
    "one topic, all rows counted by metric": """
        SELECT metric, impact, count(*) FROM causal.cause_effects WHERE topics @> '{topic 1}' GROUP BY 1, 2""",
    "why, one company": "SELECT * FROM causal.why('company:T1')",
    "why, one entity": "SELECT * FROM causal.why('commodity:c1')",
    "why, one entity in one month": "SELECT * FROM causal.why('commodity:c1', '2023-03-01', '2023-03-31')",
    "topic_trends, one topic": "SELECT * FROM causal.topic_trends WHERE topic = 'topic 1'",
    "topic_trends, one week": "SELECT * FROM causal.topic_trends WHERE week = '2023-03-06' ORDER BY surprise DESC",
    "topic_trends, top 20 of a quarter": """
        SELECT * FROM causal.topic_trends WHERE week BETWEEN '2023-01-01' AND '2023-03-31'
        ORDER BY surprise DESC LIMIT 20""",
    "exposures, a topic, one hop": "SELECT * FROM causal.exposures('topic:topic 1', 1)",
    "exposures, an entity, one hop": "SELECT * FROM causal.exposures('commodity:c1', 1)",
    "exposures, a topic, two hops": "SELECT * FROM causal.exposures('topic:topic 1', 2)",
    "exposures, an entity, three hops": "SELECT * FROM causal.exposures('commodity:c1', 3)",
    "daily_signals, one company": "SELECT * FROM causal.daily_signals WHERE ticker = 'T1'",
    "daily_signals, one entity": "SELECT * FROM causal.daily_signals WHERE entity = 'commodity:c1'",
    "daily_signals, one day": "SELECT * FROM causal.daily_signals WHERE trade_date = '2023-03-06'",
    "daily_signals, one month": """
        SELECT * FROM causal.daily_signals WHERE trade_date BETWEEN '2023-03-01' AND '2023-03-31'""",
}

_SLOW_TO_KEEP_UP = text("""
    SELECT format('DROP INDEX %s', indexrelid::regclass), pg_get_indexdef(indexrelid)
    FROM pg_index JOIN pg_class ON oid = indrelid
    WHERE relnamespace = 'causal'::regnamespace AND NOT indisunique
""")


def measure() -> Iterator[Figure]:
    with loaded() as engine:
        for what, query in QUERIES.items():
            yield Figure(f"Query: {what}", statistics.median(milliseconds(engine, query)), "ms")


@contextmanager
def loaded(folder: Path | None = None) -> Iterator[Engine]:
    """A warehouse of five million relations. In `folder`, if one is given, it is kept for next time."""
    with tempfile.TemporaryDirectory() as scratch, Postgres(folder or Path(scratch)).running() as server:
        engine = connect(server.database("big"))
        if not inspect(engine).has_schema("causal"):
            fill(engine, RELATIONS)
        yield engine
        engine.dispose()


def fill(engine: Engine, relations: int) -> None:
    migrate(engine)
    script = Path(__file__).with_suffix(".sql").read_text(encoding="utf-8")
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.execute(text("SET maintenance_work_mem = '1GB'; SET work_mem = '1GB'"))
        indexes = connection.execute(_SLOW_TO_KEEP_UP).all()
        for drop, _ in indexes:
            connection.exec_driver_sql(drop)
        connection.execute(text(script), {"documents": relations // 5, "metrics": [*METRICS], "drivers": [*DRIVERS]})
        for _, create in indexes:
            connection.exec_driver_sql(create)
        connection.execute(text("ANALYZE"))
        for first in range(1, relations // 5, _COUNTED_AT_ONCE):
            recount(connection, range(first, first + _COUNTED_AT_ONCE))
        connection.execute(text("VACUUM ANALYZE"))
    engine.dispose()  # the queries run with the server's own settings


def milliseconds(engine: Engine, query: str) -> Iterator[float]:
    with engine.connect() as connection:
        for _ in range(REPEATS):
            start = time.perf_counter()
            rows = connection.execute(text(query)).all()
            yield (time.perf_counter() - start) * 1000
            if not rows:
                raise RuntimeError(f"The benchmark found no rows for: {query}")
