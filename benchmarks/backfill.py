"""What backfills cost under a real scheduler: ten days beside `run`, a day with no work, and a year of daily files."""

import json
import os
import random
import subprocess
import time
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from itertools import islice
from pathlib import Path
from unittest.mock import patch

from sqlalchemy import text

from benchmarks.figures import Figure
from benchmarks.pipeline import CORPUS, fresh_home, headline
from benchmarks.up import COMMAND, Up, cost_of, up
from causal_etl.airflow.local.warehouse import open_warehouse, prepare

TEN_DAYS = [date(2013, 11, 1) + timedelta(days) for days in range(10)]
ARTICLES_A_DAY = 25
YEAR = [date(2019, 1, 1) + timedelta(days) for days in range(365)]
HEADLINES_A_DAY = 10
BATCH_CHARACTERS = 40_000  # so that the year makes four batches, for the workers to share
SOURCES = '[sources.wire]\ntype = "folder"\npath = "wire"\npartition = "%Y-%m-%d/"\nlookback_days = 0\n'


def measure() -> Iterator[Figure]:
    if CORPUS.is_dir():
        yield from ten_days()
    yield from a_year()


def ten_days() -> Iterator[Figure]:
    first, last, articles = TEN_DAYS[0], TEN_DAYS[-1], len(TEN_DAYS) * ARTICLES_A_DAY
    work = f"{len(TEN_DAYS)} days of {ARTICLES_A_DAY} articles"
    with fresh_home() as home, (CORPUS / "reuters-2013.jsonl").open(encoding="utf-8") as lines:
        _write(home, TEN_DAYS, (map(json.loads, islice(lines, ARTICLES_A_DAY)) for _ in TEN_DAYS))
        with open_warehouse(checked=False) as engine:
            prepare(engine)
        command = [*COMMAND, "run", str(home / "wire")]
        by_hand = cost_of(home, lambda: subprocess.run(command, check=True, capture_output=True))
        yield Figure(f"{work}, by `run`", by_hand.cpu, "CPU s")
        with up(home) as airflow:
            _check_and_forget(articles)
            seconds = airflow.range(first, last).cpu
            yield Figure(f"{work}, by causal_news_range", seconds, "CPU s")
            yield Figure("at that rate, ten years of 5,000 a day", seconds / articles * 5000 * 3652 / 3600, "CPU h")
            _check_and_forget(articles)
            yield Figure(f"{work}, by backfilling causal_news_daily", airflow.backfill(first, last).cpu, "CPU s")
            finished = airflow.backfill(first, first + timedelta(3))
            yield Figure("each finished day of such a backfill", finished.cpu / 4, "CPU s")
            yield Figure("each empty day", airflow.backfill(date(2012, 1, 1), date(2012, 1, 4)).cpu / 4, "CPU s")
            idle = cost_of(home, lambda: time.sleep(30))
            yield Figure("Airflow and PostgreSQL with nothing to do", 100 * idle.cpu / idle.wall, "% of a core")
            _check_and_forget(articles)


def a_year() -> Iterator[Figure]:
    chance = random.Random(0)
    with fresh_home() as home, patch.dict(os.environ, CAUSAL_ETL_BATCH_SIZE=str(BATCH_CHARACTERS)):
        _write(home, YEAR, ([{"title": headline(chance)} for _ in range(HEADLINES_A_DAY)] for _ in YEAR))
        with up(home) as airflow:
            for workers in (1, 2):
                yield from _year_with(airflow, workers)


def _year_with(airflow: Up, workers: int) -> Iterator[Figure]:
    work = f"{len(YEAR)} days of {HEADLINES_A_DAY} headlines as a range, with {workers} model worker(s)"
    airflow.set_model_workers(workers)
    cost = airflow.range(YEAR[0], YEAR[-1])
    yield Figure(work, cost.cpu, "CPU s")
    yield Figure(work, cost.wall, "s")
    yield Figure("the same range again", airflow.range(YEAR[0], YEAR[-1]).cpu, "CPU s")
    _check_and_forget(len(YEAR) * HEADLINES_A_DAY)


def _write(home: Path, days: Sequence[date], news: Iterable[Iterable[dict[str, str]]]) -> None:
    (home / "sources.toml").write_text(SOURCES)
    for day, records in zip(days, news, strict=True):
        file = home / "wire" / str(day) / "news.jsonl"
        file.parent.mkdir(parents=True)
        file.write_text("\n".join(json.dumps(record | {"published_at": f"{day}T12:00Z"}) for record in records))


def _check_and_forget(documents: int) -> None:
    with open_warehouse() as engine, engine.begin() as connection:
        if (extracted := connection.scalar(text("SELECT count(*) FROM causal.extractions"))) != documents:
            raise RuntimeError(f"{extracted} of {documents} documents were extracted.")
        connection.execute(text("TRUNCATE causal.runs CASCADE"))
