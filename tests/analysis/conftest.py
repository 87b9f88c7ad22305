"""A warehouse that is filled from marked-up text: `[cause]` and `{effect}`, one sentence to a line."""

import hashlib
import json
import re

import pytest
from sqlalchemy import text

from causal_etl.enrich import refresh
from causal_etl.warehouse.bulk import copy_rows
from causal_etl.warehouse.database import lock_writes

ATTRIBUTES = {
    "kind": "stated", "modality": "actual", "role": "drives", "direction": "down", "metric": "revenue",
    "drivers": ["demand"], "confidence": 0.9, "repeats_stated": False,
}  # fmt: skip
MARKS = re.compile(r"[\[\]{}]")
RENUMBER = """
    UPDATE causal.documents d SET revision = n FROM (
        SELECT document_id, row_number() OVER (ORDER BY coalesce(updated_at, first_seen_at), document_id) AS n
        FROM causal.documents WHERE identity = :identity
    ) ordered WHERE d.document_id = ordered.document_id
"""
SET_UP = """
    INSERT INTO causal.runs (dag_id, airflow_run_id, mode) VALUES ('test', 'test', 'manual');
    INSERT INTO causal.files (run_id, source, origin, fingerprint, name, options, raw_hash, rolling)
    VALUES (1, 'wire', 'test', '', 'test', '{}', '', false);
    INSERT INTO causal.models (version, name, checksum, location, manifest)
    SELECT name, name, '', '', '{}' FROM unnest('{first,second,third}'::text[]) AS name;
    INSERT INTO causal.activations (model_version, reason, activated_at) VALUES ('first', '', '2000-01-01Z')
"""


def relations_in(marked, attributes):
    start, previous = 0, (None, None)
    for line in marked.split("\n"):
        plain = MARKS.sub("", line)
        if "[" in line:
            row = ATTRIBUTES | attributes | {"quote_start": start, "quote_end": start + len(plain)}
            row["previous_start"], row["previous_end"] = previous
            for name, marks in (("cause", "[]"), ("effect", "{}")):
                first, last = (len(MARKS.sub("", line[: line.index(mark)])) for mark in marks)
                row |= {name: plain[first:last], f"{name}_start": start + first, f"{name}_end": start + last}
            yield row
        previous = start, start + len(plain)
        start += len(plain) + 1


class Warehouse:
    def __init__(self, engine):
        self.engine = engine
        self.run(SET_UP)

    def run(self, statement, **values):
        with self.engine.begin() as connection:
            result = connection.execute(text(statement), values)
            return result.all() if result.returns_rows else None

    def column(self, statement, **values):
        return [row[0] for row in self.run(statement, **values)]

    def causes(self, source="causal.cause_effects"):
        return sorted(self.column("SELECT cause FROM " + source))

    def call(self, function, *arguments, **options):
        with self.engine.begin() as connection:
            return function(connection, *arguments, **options)

    def load(self, marked, identity=None, published_at="2024-03-05 12:00Z", sections=(), **columns):
        plain = MARKS.sub("", marked)
        digest = hashlib.sha256(plain.encode()).hexdigest()
        row = {
            "identity": identity or digest, "text_hash": digest, "external_id": identity or "1", "source": "wire",
            "file_id": 1, "position": "", "run_id": 1, "text": plain, "title": plain.split("\n")[0], "tickers": [],
            "published_at": published_at, "published_precision": published_at and "time",
            "first_seen_at": "2024-06-01 00:00Z", "sections": json.dumps(sections), **columns,
        }  # fmt: skip
        with self.engine.begin() as connection:
            lock_writes(connection)
            copy_rows(connection, "causal.documents", [row])
            document_id = connection.scalar(text("SELECT lastval()"))
            connection.execute(text(RENUMBER), row)
            refresh.documents_loaded(connection, [document_id], {})
        refresh.group_stories(self.engine, [document_id])
        return document_id

    def extract(self, document_id, marked, model="first", at="2024-06-01 01:00Z", **attributes):
        return self.store(document_id, relations_in(marked, attributes), model, at)

    def store(self, document_id, relations, model="first", at="2024-06-01 01:00Z"):
        row = {"document_id": document_id, "model_version": model, "run_id": 1, "extracted_at": at}
        with self.engine.begin() as connection:
            copy_rows(connection, "causal.extractions", [row])
            extraction_id = connection.scalar(text("SELECT lastval()"))
            copy_rows(connection, "causal.relations", [found | {"extraction_id": extraction_id} for found in relations])
            refresh.extractions_loaded(connection, [extraction_id])
        return extraction_id

    def add(self, marked, identity=None, **values):
        """Load a document and extract it. `values` are its columns and its relations' attributes."""
        attributes = {name: values.pop(name) for name in (*ATTRIBUTES, "at") if name in values}
        document_id = self.load(marked, identity, **values)
        self.extract(document_id, marked, **attributes)
        return document_id

    def activate(self, model, at="2024-07-01Z"):
        insert = "INSERT INTO causal.activations (model_version, reason, activated_at) VALUES (:model, '', :at)"
        with self.engine.begin() as connection:
            connection.execute(text(insert), {"model": model, "at": at})
            refresh.model_activated(connection)

    def empty(self):
        self.run("DELETE FROM causal.documents; DELETE FROM causal.activations WHERE activation_id > 1")


@pytest.fixture
def warehouse(engine):
    return Warehouse(engine)


@pytest.fixture
def report():
    """A report long enough to be told from its edited copies."""
    return "\n".join([
        "Harlowe Brands cuts its outlook",
        "Harlowe Brands said on Tuesday that {sales fell 8% to $4.2 billion} because of [weak demand in Europe].",
        "The maker of kettles and toasters has been closing shops since the spring and plans to close more.",
        "Its finance chief told analysts that the coming season would be the hardest that the trade had seen in years.",
        "Rivals have fared little better, and several have put off plans to build new plants or to hire staff.",
        "The board meets again next month to decide on the dividend, which it has paid without a break for decades.",
    ])  # fmt: skip
