"""Each reader's speed on real files, and its peak memory as the input grows."""

import csv
import gzip
import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import openpyxl
import pyarrow
import pyarrow.parquet

from benchmarks import reader_inputs
from benchmarks.commands import INPUTS, cost_of
from benchmarks.figures import Figure
from causal_etl.documents import Document
from causal_etl.readers import read

FILES = {
    "JSON Lines": "news-corpus/*.jsonl",
    "JSON from news APIs": "tables/*.json",
    "CSV of headlines": "tables/kaggle-*.csv",
    "feeds": "feeds/*",
    "news pages": "html-news/*.html",
    "HTML filings": "edgar/*.html",
    "full submissions": "edgar/full_*",
    "PDFs": "pdf/*",
}


def measure() -> Iterator[Figure]:
    if not INPUTS.is_dir():
        print(f"The readers' benchmark needs real files in {INPUTS}.", file=sys.stderr)
        return
    for kind, pattern in FILES.items():
        paths = sorted(INPUTS.glob(pattern))
        _speed(kind, paths)  # loads the format's libraries
        yield _speed(kind, paths)
    with TemporaryDirectory() as folder:
        for times in (1, 10):
            for path in _dumps(Path(folder), times):
                kind = f"the news corpus x{times} as {path.name.removeprefix('news.')}"
                if times > 1:
                    yield _speed(kind, [path])
                yield _peak_memory(kind, path)
        for kind, path in reader_inputs.written(Path(folder), _corpus()):
            next(read(path))  # loads the format's libraries
            yield _speed(f"news as {kind}", [path])
        filing = _large_filing(Path(folder))
        yield _speed("a 200 MB filing", [filing])
        yield _peak_memory("a 200 MB filing", filing)


def _speed(kind: str, paths: list[Path]) -> Figure:
    start = time.process_time()
    documents = (item for path in paths for item in read(path) if isinstance(item, Document))
    words = sum(document.text.count(" ") + document.text.count("\n") + 1 for document in documents)
    return Figure(f"Read {kind}", round(words / (time.process_time() - start)), "words per CPU-second")


def _peak_memory(kind: str, path: Path) -> Figure:
    return Figure(f"Peak memory reading {kind}", cost_of("read", path).peak_megabytes, "MB")


def _corpus() -> list[dict[str, str]]:
    paths = sorted(INPUTS.glob(FILES["JSON Lines"]))
    return [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]


def _dumps(folder: Path, times: int) -> list[Path]:
    records = [
        {"url": f"https://example.com/{number}"} | {name: record[name] for name in ("title", "published_at", "body")}
        for number, record in enumerate(_corpus() * times)
    ]
    with gzip.open(folder / "news.jsonl.gz", "wt", compresslevel=1) as stream:
        stream.writelines(json.dumps(record) + "\n" for record in records)
    (folder / "news.json").write_text(json.dumps({"articles": records}))
    with (folder / "news.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([records[0], *(record.values() for record in records)])
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), folder / "news.parquet")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [records[0], *(record.values() for record in records)]:
        sheet.append(list(row))
    book.save(folder / "news.xlsx")
    return sorted(folder.glob("news.*"))


def _large_filing(folder: Path) -> Path:
    """Apple's 10-K, with its body repeated."""
    head, tag, body = (INPUTS / "edgar/10-K_apple_2024_ixbrl.html").read_bytes().partition(b"</ix:header></div>")
    path = folder / "filing.htm"
    path.write_bytes(head + tag + body * (200 * 2**20 // len(body)))
    return path
