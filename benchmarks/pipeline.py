"""The whole DAG: its rate beside bare extraction, and its memory and task count on a day of 100,000 headlines."""

import json
import os
import random
import resource
import sqlite3
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from unittest.mock import patch

from sqlalchemy import text

from benchmarks.commands import INPUTS, cost_of
from benchmarks.figures import Figure
from causal_etl.airflow.local.dag_run import run_dag
from causal_etl.airflow.local.postgres import Postgres
from causal_etl.airflow.local.warehouse import open_warehouse

CORPUS = INPUTS / "news-corpus"
DAY = datetime(2024, 1, 2, 10, 30, tzinfo=UTC)

_SYLLABLES = ("al", "bor", "cen", "dra", "fen", "gar", "hol", "kin", "lum", "mer", "nov", "pra", "ril", "sto", "tek")
_HEADLINES = (
    "{} shares fall {}% as demand weakens",
    "{} profit rises {}% on higher prices",
    "{} to open {} stores next year",
    "{} names a new finance chief after {} years",
)


def measure() -> Iterator[Figure]:
    if CORPUS.is_dir():
        with fresh_home():
            bare, peak = cost_of("extract", CORPUS, "--format", "jsonl")
            whole, again = (cost_of("run", CORPUS).seconds for _ in range(2))
        yield Figure("`extract` over the news corpus, peak memory", peak, "MB")
        yield Figure("`run` over the news corpus", whole, "s")
        yield Figure("its rate, as a share of `extract`'s", 100 * bare / whole, "%")
        yield Figure("the same `run` again", again, "s")
    for headlines in (10_000, 100_000):
        # A process of its own for each size, because peak memory is only ever counted upwards.
        with fresh_home() as home, ProcessPoolExecutor(1) as process:
            yield from process.submit(_day_of_headlines, home, headlines).result()


def _day_of_headlines(home: Path, headlines: int) -> list[Figure]:
    _write_headlines(home / "headlines.jsonl", headlines)
    (home / "sources.toml").write_text('[sources.wire]\ntype = "folder"\npath = "headlines.jsonl"\n')
    environment = {"AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": f"sqlite:///{home}/airflow.db"}
    with open_warehouse(checked=False) as engine:
        started = time.perf_counter()
        run_dag("causal_news_daily", engine, logical_date=DAY, environment=environment)
        seconds = time.perf_counter() - started
        with engine.connect() as connection:
            extracted = connection.scalar(text("SELECT extracted FROM causal.runs"))
    with closing(sqlite3.connect(home / "airflow.db")) as airflow:
        [(batches,)] = airflow.execute("SELECT count(*) FROM task_instance WHERE task_id = 'extract'")
    peak_bytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    day = f"a day of {extracted:,} headlines"
    return [
        Figure(day, seconds, "s"),
        Figure(f"{day}, peak memory with every task in one process", peak_bytes / 2**20, "MB"),
        Figure(f"{day}, mapped batches", batches, "of 1,024 allowed"),
    ]


def _write_headlines(path: Path, count: int) -> None:
    chance = random.Random(0)
    with path.open("w") as file:
        for number in range(count):
            print(json.dumps({"id": number, "title": headline(chance), "published_at": DAY.isoformat()}), file=file)


def headline(chance: random.Random) -> str:
    company = company_name(chance)
    return chance.choice(_HEADLINES).format(company, chance.randint(2, 40))


def company_name(chance: random.Random) -> str:
    return "".join(chance.choices(_SYLLABLES, k=4)).title()


@contextmanager
def fresh_home() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder, Postgres(Path(folder, "postgres")).running() as server:
        places = {
            "HOME": folder,
            "DATABASE_URL": server.database("causal"),
            "RAW_STORE": "",
            "DATA_DOCS": "",
            "SOURCES": "",
        }
        with patch.dict(os.environ, {f"CAUSAL_ETL_{name}": value for name, value in places.items()}):
            yield Path(folder)
