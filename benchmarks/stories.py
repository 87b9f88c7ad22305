"""Taking in texts that resemble each other: the CPU time of Python and PostgreSQL together, at two sizes."""

import json
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from typing import Any

import psutil

from benchmarks.figures import Figure
from benchmarks.pipeline import company_name, fresh_home
from causal_etl.airflow.local.warehouse import open_warehouse
from causal_etl.pipeline.ingest import ingest
from causal_etl.sources import FolderSource
from causal_etl.warehouse import runs
from causal_etl.warehouse.schema import migrate

SIZES = (3_000, 30_000)

_START = datetime(2024, 1, 2, 9, tzinfo=UTC)
_NOTICE = (
    "{company} Inc. today announced that its board of directors has declared a regular quarterly cash dividend of "
    "${amount:.2f} per share of common stock. The dividend is payable on March {day} to shareholders of record at the "
    "close of business two weeks earlier. The payout rose because cash flow improved.\nFuture dividends remain subject "
    "to the approval of the board, and will depend on earnings, capital needs and other factors that it finds relevant."
)
_WRAP = (
    "The main index rose {percent:.1f} percent to {points} points because banks led a broad advance across Europe.\n"
    "Turnover was well above the average for the month, while bond yields edged lower and the single currency held "
    "steady against the dollar ahead of inflation figures that are expected later in the week."
)

Record = Callable[[int, Random], dict[str, Any]]


def _notice(number: int, chance: Random) -> dict[str, Any]:
    company = company_name(chance)
    text = _NOTICE.format(company=company, amount=chance.uniform(0.05, 2), day=chance.randint(15, 31))
    return {"id": f"n{number}", "title": f"{company} declares dividend", "text": text, "published_at": _at(number)}


def _headline(number: int, _: Random) -> dict[str, Any]:
    title = "Gold fell because the dollar strengthened."
    return {"url": f"https://site{number}.example/gold", "title": title, "published_at": _at(number)}


def _revision(number: int, chance: Random) -> dict[str, Any]:
    text = _WRAP.format(percent=chance.uniform(0.1, 2), points=40_000 + number)
    dates = {"published_at": _at(0), "updated_at": _at(number)}
    return {"url": "https://wire.example/live", "title": "European shares advance", "text": text, **dates}


KINDS: dict[str, Record] = {
    "templated notices": _notice,
    "URLs with one headline": _headline,
    "revisions of one URL": _revision,
}


def measure() -> Iterator[Figure]:
    _cpu_seconds(_notice, 10)  # so that no figure counts imports
    for kind, record in KINDS.items():
        few, many = (_cpu_seconds(record, size) for size in SIZES)
        yield Figure(f"{SIZES[0]:,} {kind}", few, "CPU s")
        yield Figure(f"{SIZES[1]:,} {kind}", many, "CPU s")
        yield Figure("the second over the first", many / few, "times")


def write(path: Path, record: Record, count: int) -> None:
    chance = Random(0)
    path.write_text("".join(json.dumps(record(number, chance)) + "\n" for number in range(count)))


def _cpu_seconds(record: Record, count: int) -> float:
    with fresh_home() as home, open_warehouse(checked=False) as engine:
        migrate(engine)
        source = FolderSource(name="wire", path=home / "news.jsonl")
        write(source.path, record, count)
        with engine.begin() as connection:
            run = runs.start(connection, "benchmark", "1", "manual", [source.name])
        server = psutil.Process(int((home / "postgres/data/postmaster.pid").read_text().partition("\n")[0]))
        before = _cpu_used(server)
        ingest(engine, run, source)
        return _cpu_used(server) - before


def _cpu_used(server: psutil.Process) -> float:
    """By this process, the server, and the server's children, whether or not they have ended."""
    return time.process_time() + sum(sum(each.cpu_times()[:4]) for each in (server, *server.children()))


def _at(number: int) -> str:
    return (_START + timedelta(seconds=number)).isoformat()
