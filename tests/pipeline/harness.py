"""The real stages, in the DAG's order, with a stand-in model whose answers and faults a test can choose."""

import json
import os
import re
import time
import uuid
from dataclasses import dataclass, field
from itertools import count
from types import SimpleNamespace

from sqlalchemy import text

from causal_etl.models.registry import catalogue
from causal_etl.pipeline.audit import audit
from causal_etl.pipeline.inference import CLASSIFY, EXTRACT, run_stage
from causal_etl.pipeline.ingest import ingest
from causal_etl.pipeline.load import load
from causal_etl.pipeline.plan import plan
from causal_etl.sources import FolderSource
from causal_etl.warehouse import runs
from causal_models.relations import Candidate, Relation

STATEMENT = re.compile(r"^(?P<effect>.+?) (?P<signal>because) (?P<cause>.+)\.$", re.MULTILINE)
CAUSES = ["demand weakened", "fuel prices rose", "the dollar strengthened", "a strike closed the port", "rates went up"]

SNAPSHOT = """
    SELECT d.external_id, d.revision, d.text, e.model_version, r.cause, r.effect
    FROM causal.documents d
    LEFT JOIN causal.extractions e USING (document_id) LEFT JOIN causal.relations r USING (extraction_id)
    ORDER BY 1, 2, 3, 4, 5, 6
"""

_moments = count(int(time.time()) - 100_000)


@dataclass
class BecauseModel:
    """Reads each line of the form `<effect> because <cause>.`"""

    name: str
    checksum: str
    texts_seen: list = field(default_factory=list)
    manifest = SimpleNamespace(to_json=lambda: "{}")

    @property
    def version(self):
        return f"{self.name}-{self.checksum}"

    def before(self, stage, text):
        """Replaced by tests that want a fault."""

    def classify(self, texts):
        self.texts_seen += texts
        for each in texts:
            self.before("classify", each)
        return [[Candidate("stated", 0)] if "because" in each else [] for each in texts]

    def tag(self, texts, candidates):
        for each in texts:
            self.before("extract", each)
        pairs = zip(texts, candidates, strict=True)
        return [[self.relation(match) for match in STATEMENT.finditer(each) if chosen] for each, chosen in pairs]

    def extract(self, texts):
        return self.tag(texts, self.classify(texts))

    def relation(self, match):
        spans = {f"{part}_start": match.start(part) for part in match.groupdict()}
        spans |= {f"{part}_end": match.end(part) for part in match.groupdict()}
        return Relation(
            kind="stated",
            **match.groupdict(),
            **spans,
            quote_start=match.start(),
            quote_end=match.end(),
            previous_start=None,
            previous_end=None,
            modality="actual",
            role="drives",
            direction="down",
            metric="revenue",
            drivers=("demand",),
            confidence=0.9,
        )


def article(number, **fields):
    body = f"Sales at store {number} fell {number + 2}% because {CAUSES[number % len(CAUSES)]}."
    return {"id": f"a{number}", "published_at": "2024-01-02T12:00:00Z", "text": body} | fields


def write(path, *records):
    """A JSON Lines file that looks settled, and newer than any written before. A string is written as it is."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join((each if isinstance(each, str) else json.dumps(each)) + "\n" for each in records))
    os.utime(path, (moment := next(_moments), moment))
    return path


@dataclass
class Pipeline:
    engine: object
    inbox: object
    installed: dict  # models by location

    @property
    def model(self):
        return self.installed["fast"]

    def source(self, **settings):
        self.inbox.mkdir(exist_ok=True)
        return FolderSource(**{"name": "inbox", "path": self.inbox} | settings)

    def write(self, *records, name="news.jsonl"):
        return write(self.inbox / name, *records)

    def start(self, day=None, sources=("inbox",), mode="manual"):
        with self.engine.begin() as connection:
            return runs.start(connection, "test", uuid.uuid4().hex, "daily" if day else mode, list(sources), day)

    def ingest(self, day=None, source=None, mode="manual"):
        source = source or self.source()
        run = self.start(day, [source.name], mode)
        ingest(self.engine, run, source)
        return run

    def plan(self, run):
        return plan(self.engine, run)

    def infer(self, run, batches):
        for batch in batches:
            run_stage(self.engine, run, batch, CLASSIFY)
            run_stage(self.engine, run, batch, EXTRACT)

    def finish(self, run, batches=None):
        self.infer(run, self.plan(run) if batches is None else batches)
        load(self.engine, run)
        return audit(self.engine, run)

    def run(self, day=None, source=None):
        return self.finish(self.ingest(day, source))

    def promote(self, name):
        model = self.installed.setdefault(f"/models/{name}", BecauseModel(name, "2"))
        with self.engine.begin() as connection:
            catalogue.activate(connection, model, location=f"/models/{name}", reason="test")
        return model

    def rows(self, query, **values):
        with self.engine.begin() as connection:
            result = connection.execute(text(query), values)
            return [tuple(row) for row in result] if result.returns_rows else None

    def column(self, query):
        return [row[0] for row in self.rows(query)]

    def causes(self):
        return self.column("SELECT cause FROM causal.cause_effects ORDER BY 1")

    def quarantined(self):
        return self.rows("SELECT position, reason FROM causal.quarantine WHERE superseded_at IS NULL ORDER BY 1")

    def snapshot(self):
        shown = self.rows("SELECT document, cause, effect, copies, model_version FROM causal.cause_effects")
        trends = self.rows("SELECT * FROM causal.driver_trends ORDER BY 1, 2, 3, 4, 5")
        return self.rows(SNAPSHOT), (sorted(shown), trends), self.quarantined()

    def empty(self):
        self.rows("TRUNCATE causal.runs, causal.driver_counts, causal.topic_counts, causal.names CASCADE")


def counts(summary):
    return summary.read, summary.new, summary.unchanged, summary.quarantined
