"""What a small backfill costs under `causal-etl up`, beside `run`, in CPU seconds of Airflow and PostgreSQL."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from itertools import islice
from pathlib import Path

import httpx
import psutil
from sqlalchemy import text

from benchmarks.figures import Figure
from benchmarks.pipeline import CORPUS, fresh_home
from causal_etl.airflow.local.ports import LOOPBACK, free_port
from causal_etl.airflow.local.warehouse import open_warehouse

DAYS = [date(2013, 11, 1) + timedelta(days) for days in range(10)]
ARTICLES_A_DAY = 25
COMMAND = (sys.executable, "-m", "causal_etl")
SOURCES = '[sources.wire]\ntype = "folder"\npath = "wire"\npartition = "%Y-%m-%d/"\nlookback_days = 0\n'


def measure() -> Iterator[Figure]:
    if not CORPUS.is_dir():
        return
    work = f"{len(DAYS)} days of {ARTICLES_A_DAY} articles"
    with fresh_home() as home:
        _write_days(home)
        before = _cpu_seconds(home)
        subprocess.run([*COMMAND, "run", home / "wire"], check=True, capture_output=True)
        yield Figure(f"{work}, by `run`", _cpu_seconds(home) - before, "CPU s")
        with _up(home) as airflow:
            backfill = {"dag_id": "causal_news_daily", "reprocess_behavior": "completed"}
            backfill |= {"from_date": f"{DAYS[0]}T00:00Z", "to_date": f"{DAYS[-1]}T23:59Z"}
            days = {"logical_date": None, "conf": {"first_day": str(DAYS[0]), "last_day": str(DAYS[-1])}}
            _forget_everything()
            seconds = _cost(home, airflow, "/dags/causal_news_range/dagRuns", days)
            yield Figure(f"{work}, by causal_news_range", seconds, "CPU s")
            _forget_everything()
            yield Figure(
                f"{work}, by backfilling causal_news_daily", _cost(home, airflow, "/backfills", backfill), "CPU s"
            )
            empty = backfill | {"from_date": "2012-01-01T00:00Z", "to_date": "2012-01-04T23:59Z"}
            yield Figure("each empty day of such a backfill", _cost(home, airflow, "/backfills", empty) / 4, "CPU s")


def _write_days(home: Path) -> None:
    (home / "sources.toml").write_text(SOURCES)
    with (CORPUS / "reuters-2013.jsonl").open(encoding="utf-8") as lines:
        for day in DAYS:
            articles = (json.loads(line) | {"published_at": f"{day}T12:00Z"} for line in islice(lines, ARTICLES_A_DAY))
            (home / "wire" / str(day)).mkdir(parents=True)
            (home / "wire" / str(day) / "news.jsonl").write_text("\n".join(map(json.dumps, articles)))


@contextmanager
def _up(home: Path) -> Iterator[httpx.Client]:
    port = free_port()
    with subprocess.Popen([*COMMAND, "up", "--port", str(port)], stdout=subprocess.PIPE, text=True) as up:
        try:
            next(line for line in up.stdout or () if "Ctrl-C" in line)
            airflow = httpx.Client(base_url=f"http://{LOOPBACK}:{port}/api/v2", timeout=120, trust_env=False)
            login = {"username": "analyst", "password": (home / "passwords" / "analyst").read_text().strip()}
            token = airflow.post(f"http://{LOOPBACK}:{port}/auth/token", json=login).json()["access_token"]
            airflow.headers["Authorization"] = f"Bearer {token}"
            _wait_for_runs(airflow)  # those that start by themselves
            yield airflow
        finally:
            up.terminate()


def _cost(home: Path, airflow: httpx.Client, endpoint: str, request: object) -> float:
    earlier = {"dag_id": "causal_news_daily"}  # Airflow is slow to see that a backfill has ended, and allows one
    while not all(each["completed_at"] for each in airflow.get("/backfills", params=earlier).json()["backfills"]):
        time.sleep(2)
    before = _cpu_seconds(home)
    airflow.post(endpoint, json=request).raise_for_status()
    _wait_for_runs(airflow)
    return _cpu_seconds(home) - before


def _wait_for_runs(airflow: httpx.Client) -> None:
    states: set[str] = set()
    while states != {"success"}:
        time.sleep(4)
        states = {run["state"] for run in airflow.get("/dags/~/dagRuns").json()["dag_runs"]}
        if "failed" in states:
            raise RuntimeError("A run failed.")


def _forget_everything() -> None:
    with open_warehouse() as engine, engine.begin() as connection:
        connection.execute(text("TRUNCATE causal.runs CASCADE"))


def _cpu_seconds(home: Path) -> float:
    """Of every process that we started, living or ended. PostgreSQL's are not among our descendants."""
    server = psutil.Process(int((home / "postgres" / "data" / "postmaster.pid").read_text().split()[0]))
    ours = psutil.Process()
    living = [server, *server.children(), *ours.children(recursive=True)]
    return sum(ours.cpu_times()[2:4]) + sum(sum(process.cpu_times()[:4]) for process in living if process.is_running())
