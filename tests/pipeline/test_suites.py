from dataclasses import replace
from datetime import UTC, datetime

from causal_etl.documents import Document, Filing
from causal_etl.pipeline.validation.documents import check_documents
from causal_etl.pipeline.validation.relations import check_relations
from tests.pipeline.harness import BecauseModel

TEXT = "Sales fell because demand weakened."


def reasons(outcome):
    return [outcome.failures[index].reason if index in outcome.failures else None for index in range(outcome.checked)]


def test_each_fault_in_a_document_gets_its_reason():
    cases = [
        ({}, None),
        ({"text": ""}, "no_text"),
        ({"text": "12 34 -"}, "no_text"),
        ({"title": "half a pair \ud83d"}, "bad_characters"),
        ({"tickers": ("A\0",)}, "bad_characters"),
        ({"published_at": datetime(1, 1, 1, tzinfo=UTC), "published_precision": "day"}, "bad_date"),
        ({"published_at": datetime(9999, 1, 1, tzinfo=UTC), "published_precision": "day"}, "future_date"),
        ({"published_at": datetime(2024, 1, 1, tzinfo=UTC)}, "bad_date"),
        ({"filing": Filing(cik=10**30)}, "bad_filing"),
    ]
    documents = [replace(Document(id="a", position="line 1", text=TEXT), **fault) for fault, _ in cases]
    assert reasons(check_documents(documents, [True] * len(cases))) == [reason for _, reason in cases]


def test_each_fault_in_a_relation_gets_its_reason():
    [[sound]] = BecauseModel("fast", "1").extract([TEXT])
    cases = [
        ({}, None),
        ({"kind": "quantified", "modality": None, "signal": None, "signal_start": None, "signal_end": None}, None),
        ({"effect_start": 1}, "bad_span"),
        ({"effect_start": -len(TEXT)}, "bad_span"),
        ({"signal_end": None}, "bad_span"),
        ({"quote_end": 999}, "bad_span"),
        ({"effect": TEXT, "effect_end": len(TEXT)}, "overlapping_spans"),
        ({"confidence": 1.01}, "bad_confidence"),
        ({"metric": "mood"}, "bad_attribute"),
        ({"drivers": ("demand", "luck")}, "bad_attribute"),
    ]
    outcome = check_relations([(TEXT, replace(sound, **fault)) for fault, _ in cases])
    assert reasons(outcome) == [reason for _, reason in cases]
