"""The sources of a run: the declared ones, or else the paths given to `causal-etl run`."""

import json
import os
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from causal_etl import settings
from causal_etl.sources import Context, FolderSource, Item, Source, load_sources
from causal_etl.warehouse.runs import Mode

# Not a DAG parameter, or anyone who may trigger a DAG could load any file on the worker.
RUN_INPUT = "CAUSAL_ETL_RUN_INPUT"


class Paths(Source):
    paths: tuple[Path, ...]

    def items(self, day: date | None, context: Context) -> Iterator[Item]:
        listed = set()  # paths may overlap
        for path in self.paths:
            for item in FolderSource(name=self.name, path=path).items(day, context):
                if item.key not in listed:
                    listed.add(item.key)
                    yield item


def sources(mode: Mode) -> dict[str, Source]:
    if mode != "manual":
        return load_sources(settings.sources_file())
    given = json.loads(Path(os.environ[RUN_INPUT]).read_bytes())
    source = Paths(name=given.get("source", "files"), paths=given["paths"], read=given.get("options", {}))
    return {source.name: source}
