"""The whole loop on `fast`, through the real DAGs: feedback, retraining, the gate and a backfill.

To a retailer, shrink is stock that was lost or stolen, so its driver is `costs`.
Needs the torch extra and the corpora. The sentences and the feedback are model-written.
"""

import json
import os
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from itertools import product
from pathlib import Path
from unittest.mock import patch

from sqlalchemy import Engine, text

from benchmarks.figures import Figure
from causal_etl.airflow.local.dag_run import run_dag
from causal_etl.airflow.local.loading import load_files
from causal_etl.airflow.local.warehouse import open_warehouse
from causal_etl.analysis import feedback
from causal_etl.analysis.labels import Label
from causal_etl.models.retraining import jobs, promotion
from causal_etl.readers import ReadOptions

DAY = datetime(2024, 3, 5, 10, 30, tzinfo=UTC)

_REVIEWED_EFFECTS = (
    "Gross margin fell 80 basis points due to",
    "Operating income declined 4% because of",
    "Quarterly earnings dropped 11% as a result of",
    "Merchandise margin decreased, reflecting",
)
_REVIEWED_CAUSES = (
    "higher shrink", "elevated inventory shrink", "an increase in shrink", "rising shrink in urban stores",
    "unfavorable shrink results", "worse shrink",
)  # fmt: skip
_OTHER_EFFECTS = (
    "The grocer's profit slipped 6% owing to",
    "Earnings per share were hurt by",
    "The chain's operating margin narrowed, driven by",
    "Net income fell to $41 million on account of",
)
_OTHER_CAUSES = ("persistent shrink", "a jump in shrink at self-checkouts", "record levels of shrink", "retail shrink")
_UNRELATED_CAUSES = {
    "a stronger dollar": "currency",
    "weaker demand": "demand",
    "higher interest rates": "rates",
    "new tariffs": "geopolitics",
}

# Each group's sentences, with the right driver. Only the first group gets feedback.
GROUPS = {
    "reviewed": [(effect, cause, "costs") for effect, cause in product(_REVIEWED_EFFECTS, _REVIEWED_CAUSES)],
    "unseen": [(effect, cause, "costs") for effect, cause in product(_OTHER_EFFECTS, _OTHER_CAUSES)],
    "unrelated": [(effect, *cause) for effect, cause in product(_OTHER_EFFECTS, _UNRELATED_CAUSES.items())],
}

_STATED = text("SELECT * FROM causal.cause_effects WHERE kind = 'stated' AND starts_with(document, :group)")


def measure() -> Iterator[Figure]:
    kept = ("CAUSAL_ETL_CACHE", "CAUSAL_ETL_CONDA_CHANNEL", "CAUSAL_ETL_CORPORA")
    environment = {name: value for name, value in os.environ.items() if name in kept or "CAUSAL_ETL_" not in name}
    with (
        tempfile.TemporaryDirectory() as home,
        patch.dict(os.environ, environment | {"CAUSAL_ETL_HOME": home}, clear=True),
        open_warehouse() as engine,
    ):
        load_sentences(engine, Path(home, "sentences.jsonl"))
        yield from right_drivers(engine, "before")
        yield Figure("sentences corrected and reviewed", give_feedback(engine), "sentences")
        yield from retrain(engine)
        run_dag("causal_news_daily", engine, logical_date=DAY)
        yield from right_drivers(engine, "after")


def load_sentences(engine: Engine, path: Path) -> None:
    records = (
        {"id": f"{group}-{number}", "published_at": DAY.isoformat(), "text": f"{effect} {cause}."}
        for group, sentences in GROUPS.items()
        for number, (effect, cause, _) in enumerate(sentences)
    )
    path.write_text("\n".join(map(json.dumps, records)), "utf-8")
    os.utime(path, (DAY.timestamp(), DAY.timestamp()))  # a file written this moment might be unfinished
    load_files(engine, [path], source="loop", options=ReadOptions())[0].check()


def give_feedback(engine: Engine) -> int:
    with engine.begin() as connection:
        rows = connection.execute(_STATED, {"group": "reviewed"}).all()
        for row in rows:
            label = replace(Label.from_row(row), drivers=("costs",))
            feedback.fix(connection, row.document_id, *label.spans, label, author="benchmark")
        documents = {row.document_id for row in rows}
        for document_id in documents:
            feedback.mark_reviewed(connection, document_id, 0, author="benchmark")
    return len(documents)


def retrain(engine: Engine) -> Iterator[Figure]:
    run_dag("retrain_extractor", engine)
    with engine.connect() as connection:
        job = jobs.get(connection, None)
    yield Figure(f"candidate promoted by the gate ({job.outcome})", job.outcome == "promoted", "yes or no")
    for row in promotion.report_rows(job):
        what = f"{row['measure']} F1 on the promotion set, from {row['parent']} (95%: {row['change_interval']})"
        yield Figure(what, row["change"], "points")


def right_drivers(engine: Engine, when: str) -> Iterator[Figure]:
    for group in ("unseen", "unrelated"):
        with engine.connect() as connection:
            shown = {row.document: row.drivers for row in connection.execute(_STATED, {"group": group})}
        right = sum(shown.get(f"{group}-{number}") == [driver] for number, (*_, driver) in enumerate(GROUPS[group]))
        yield Figure(f"{group} sentences with the right driver, {when}", right, f"of {len(GROUPS[group])}")
