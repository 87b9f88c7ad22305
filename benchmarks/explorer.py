"""How quickly the explorer's pages are served with five million relations loaded, apart from Airflow's login check."""

import statistics
import time
from collections.abc import Iterator

from fastapi.testclient import TestClient
from sqlalchemy import Engine

from benchmarks.figures import Figure
from benchmarks.warehouse import REPEATS, loaded
from causal_etl.explorer.app import create_app
from causal_etl.explorer.context import Viewer

# The company, the commodity, the topic and the driver are the commonest ones.
SEARCHES = {
    "no filter": "",
    "one company": "company=T1",
    "one driver": "driver=demand",
    "one month": "since=2023-03-01&until=2023-03-31",
    "one cell of the heat map": "driver=currency&metric=margin&modality=actual&kind=stated",
    "a phrase in 0.1% of rows": 'q="port strike"',
    "a word in 1% of rows": "q=tariffs",
    "a word in every row": "q=sales",
    "filters that nothing matches": "metric=tax&modality=negated",
}
PAGES = {
    "home": "/",
    "the page of a company": "/entities/company:T1",
    "the page of a commodity": "/entities/commodity:c1",
    "the page of a topic": "/topics/topic 1",
    "suggestions": "/suggestions?q=t1",
    "coverage": "/coverage",
}


def measure() -> Iterator[Figure]:
    with loaded() as engine:
        yield from time_pages(engine)


def time_pages(engine: Engine) -> Iterator[Figure]:
    paths = {
        f"{part}, {what}": f"{path}?{query}"
        for what, query in SEARCHES.items()
        for part, path in (("results", "/statements"), ("charts", "/charts"))
    }
    with TestClient(create_app(lambda: engine, lambda: Viewer("benchmark", may_edit=True))) as client:
        for what, path in (paths | PAGES).items():
            yield Figure(f"Explorer: {what}", statistics.median(milliseconds(client, path)), "ms")


def milliseconds(client: TestClient, path: str) -> Iterator[float]:
    for _ in range(REPEATS):
        start = time.perf_counter()
        client.get(path).raise_for_status()
        yield (time.perf_counter() - start) * 1000
