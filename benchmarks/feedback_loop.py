"""The whole loop on `fast`, through the real DAGs: feedback, retraining, the gate and a backfill.

There are two lessons. To a retailer, shrink is stock that was lost or stolen, so its driver is `costs`. And in a desk's
shorthand, "ivo" (in view of) joins an effect to its cause, so it belongs to neither span.
Needs the torch extra and the corpora. The sentences and the feedback are model-written.
"""

import json
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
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
from causal_models.spans import Span

DAY = datetime(2024, 3, 5, 10, 30, tzinfo=UTC)

_REVIEWED_EFFECTS = (
    ("Gross margin fell 80 basis points", "due to"),
    ("Operating income declined 4%", "because of"),
    ("Quarterly earnings dropped 11%", "as a result of"),
    ("Merchandise margin decreased,", "reflecting"),
)
_REVIEWED_CAUSES = (
    "higher shrink", "elevated inventory shrink", "an increase in shrink", "rising shrink in urban stores",
    "unfavorable shrink results", "worse shrink",
)  # fmt: skip
_OTHER_EFFECTS = (
    ("The grocer's profit slipped 6%", "owing to"),
    ("Earnings per share declined", "because of"),
    ("The chain's operating margin narrowed,", "driven by"),
    ("Net income fell to $41 million", "on account of"),
)
_OTHER_CAUSES = ("persistent shrink", "a jump in shrink at self-checkouts", "record levels of shrink", "retail shrink")
_UNRELATED_CAUSES = {
    "a stronger dollar": "currency",
    "weaker demand": "demand",
    "higher interest rates": "rates",
    "new tariffs": "geopolitics",
}

_REVIEWED_MOVES = (
    "Brent crude down 2%", "Copper lower overnight", "Wheat futures off 12 cents", "Gold weaker this morning",
)  # fmt: skip
_OTHER_MOVES = ("Cocoa down 3%", "Silver softer in Asia", "Natural gas off 5%", "Soybeans lower at the open")
_REVIEWED_NEWS = {
    "soft Chinese demand": "demand",
    "the dollar rally": "currency",
    "ample supplies": "supply",
    "the Fed rate rise": "rates",
    "fresh tariff threats": "geopolitics",
    "recession fears": "economy",
}
_OTHER_NEWS = {
    "thin factory orders": "demand",
    "a firmer dollar": "currency",
    "record output": "supply",
    "higher bond yields": "rates",
}


def _sentence(effect: str, signal: str, cause: str, driver: str, metric: str) -> tuple[str, Label]:
    text = f"{effect} {signal} {cause}."
    return text, Label(
        cause=Span(len(text) - 1 - len(cause), len(text) - 1),
        effect=Span(0, len(effect.rstrip(","))),
        signal=Span(len(effect) + 1, len(effect) + 1 + len(signal)),
        modality="actual",
        role="drives",
        direction="down",
        metric=metric,
        drivers=(driver,),
    )


def _results(effects: Iterable[tuple[str, str]], causes: Mapping[str, str]) -> list[tuple[str, Label]]:
    return [
        _sentence(effect, signal, *cause, "margin" if "margin" in effect else "profit")
        for (effect, signal), cause in product(effects, causes.items())
    ]


def _shorthand(moves: Iterable[str], news: Mapping[str, str]) -> list[tuple[str, Label]]:
    return [_sentence(move, "ivo", *cause, "market_price") for move, cause in product(moves, news.items())]


# Each group's sentences, with their right labels. Only the first group gets feedback.
GROUPS = {
    "reviewed": _results(_REVIEWED_EFFECTS, dict.fromkeys(_REVIEWED_CAUSES, "costs"))
    + _shorthand(_REVIEWED_MOVES, _REVIEWED_NEWS),
    "shrink": _results(_OTHER_EFFECTS, dict.fromkeys(_OTHER_CAUSES, "costs")),
    "shorthand": _shorthand(_OTHER_MOVES, _OTHER_NEWS),
    "unrelated": _results(_OTHER_EFFECTS, _UNRELATED_CAUSES),
}

_STATED = text("SELECT * FROM causal.cause_effects WHERE kind = 'stated' AND document = :document")
_DOCUMENT = text("SELECT document_id FROM causal.documents WHERE text = :text")


def measure() -> Iterator[Figure]:
    kept = ("CAUSAL_ETL_CACHE", "CAUSAL_ETL_CONDA_CHANNEL", "CAUSAL_ETL_CORPORA")
    environment = {name: value for name, value in os.environ.items() if name in kept or "CAUSAL_ETL_" not in name}
    with (
        tempfile.TemporaryDirectory() as home,
        patch.dict(os.environ, environment | {"CAUSAL_ETL_HOME": home}, clear=True),
        open_warehouse() as engine,
    ):
        load_sentences(engine, Path(home, "sentences.jsonl"))
        yield from right_rows(engine, ("shrink", "shorthand", "unrelated"), "before")
        yield Figure("sentences corrected and reviewed", give_feedback(engine), "sentences")
        for dag in ("retrain_classifier", "retrain_extractor"):
            yield from retrain(engine, dag)
        run_dag("causal_news_daily", engine, logical_date=DAY)
        yield from right_rows(engine, GROUPS, "after")


def load_sentences(engine: Engine, path: Path) -> None:
    records = (
        {"id": f"{group}-{number}", "published_at": DAY.isoformat(), "text": sentence}
        for group, sentences in GROUPS.items()
        for number, (sentence, _) in enumerate(sentences)
    )
    path.write_text("\n".join(map(json.dumps, records)), "utf-8")
    os.utime(path, (DAY.timestamp(), DAY.timestamp()))  # a file written this moment might be unfinished
    load_files(engine, [path], source="loop", options=ReadOptions())[0].check()


def give_feedback(engine: Engine) -> int:
    with engine.begin() as connection:
        for number, (sentence, label) in enumerate(GROUPS["reviewed"]):
            document_id = connection.execute(_DOCUMENT, {"text": sentence}).scalar_one()
            found = [Label.from_row(row) for row in connection.execute(_STATED, {"document": f"reviewed-{number}"})]
            for extra in found[1:]:
                feedback.mark_wrong(connection, document_id, *extra.spans, author="benchmark")
            if found:
                feedback.fix(connection, document_id, *found[0].spans, label, author="benchmark")
            else:
                feedback.add(connection, document_id, label, author="benchmark")
            feedback.mark_reviewed(connection, document_id, 0, author="benchmark")
    return len(GROUPS["reviewed"])


def retrain(engine: Engine, dag: str) -> Iterator[Figure]:
    run_dag(dag, engine)
    with engine.connect() as connection:
        job = jobs.get(connection, None)
    yield Figure(f"{dag}: promoted by the gate ({job.outcome})", job.outcome == "promoted", "yes or no")
    for row in promotion.report_rows(job):
        what = f"{row['measure']} F1 on the promotion set, from {row['parent']} (95%: {row['change_interval']})"
        yield Figure(what, row["change"], "points")


def right_rows(engine: Engine, groups: Iterable[str], when: str) -> Iterator[Figure]:
    for group in groups:
        right = 0
        with engine.connect() as connection:
            for number, (_, label) in enumerate(GROUPS[group]):
                shown = map(Label.from_row, connection.execute(_STATED, {"document": f"{group}-{number}"}))
                right += [(one.spans, one.drivers) for one in shown] == [(label.spans, label.drivers)]
        yield Figure(
            f"{group} sentences with exactly the right spans and driver, {when}", right, f"of {len(GROUPS[group])}"
        )
