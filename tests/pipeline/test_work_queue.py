from datetime import date
from itertools import chain

import pytest

from causal_etl.errors import NonRetryableError
from causal_etl.models.registry import catalogue
from causal_etl.pipeline.audit import audit
from causal_etl.pipeline.inference import CLASSIFY, EXTRACT, run_stage
from causal_etl.pipeline.load import load
from causal_etl.warehouse import queue, runs
from causal_etl.warehouse.extractions import load_extractions
from tests.pipeline.harness import BecauseModel, article, counts

VERSIONS = "SELECT DISTINCT model_version FROM causal.cause_effects ORDER BY 1"


def test_a_second_run_adds_nothing_and_calls_no_model(pipeline):
    pipeline.write(article(0), article(1), article(2, text="The board will meet in the spring."))
    first = pipeline.run()
    assert (*counts(first), first.extracted, first.relations) == (3, 3, 0, 0, 3, 2)
    assert pipeline.causes() == ["demand weakened", "fuel prices rose"]
    before = pipeline.snapshot()

    second = pipeline.run()
    assert (second.read, second.planned, len(pipeline.model.texts_seen)) == (0, 0, 3)
    assert pipeline.snapshot() == before
    assert pipeline.rows("SELECT FROM causal.staging UNION ALL SELECT FROM causal.batches") == []


def test_loading_an_extraction_again_is_a_no_op(pipeline):
    pipeline.write(article(0))
    run = pipeline.ingest()
    pipeline.finish(run)
    [(document_id, text)] = pipeline.rows("SELECT document_id, text FROM causal.documents")
    with pipeline.engine.begin() as connection:
        assert load_extractions(connection, run, "fast-1", {document_id: pipeline.model.extract([text])[0]}) == {}
    assert pipeline.column("SELECT count(*) FROM causal.relations") == [1]


def test_a_day_is_the_utc_day_of_publication(pipeline):
    times = ["01T12:00:00Z", "02T00:00:00Z", "02T12:00:00Z", "02T21:00:00-05:00"]
    pipeline.write(*(article(n, published_at=f"2024-01-{time}") for n, time in enumerate(times)))
    assert [pipeline.run(date(2024, 1, day)).extracted for day in (1, 2, 3, 4)] == [1, 2, 1, 0]


def test_an_undated_document_belongs_to_the_day_it_was_first_seen(pipeline):
    pipeline.write({"id": "a", "text": article(0)["text"]})
    pipeline.run()
    query = "SELECT published_at, day = (first_seen_at AT TIME ZONE 'UTC')::date FROM causal.documents"
    assert pipeline.rows(query) == [(None, True)]
    assert pipeline.column("SELECT extracted_at > first_seen_at FROM causal.cause_effects") == [True]


def test_after_a_promotion_only_a_backfill_extracts_again(pipeline):
    pipeline.write(article(0), article(1, published_at="2024-01-03T12:00:00Z"))
    pipeline.run()
    pipeline.promote("better")
    assert pipeline.column(VERSIONS) == ["fast-1"]
    assert pipeline.run().planned == 0

    assert pipeline.run(date(2024, 1, 2)).extracted == 1
    assert pipeline.column(VERSIONS) == ["better-2", "fast-1"]

    with pipeline.engine.begin() as connection:
        catalogue.point_to(connection, "fast-1", reason="rollback")
    assert pipeline.column(VERSIONS) == ["fast-1"]
    assert pipeline.run(date(2024, 1, 2)).planned == 0


def test_a_cleared_run_pins_the_model_that_is_active_by_then(pipeline):
    def backfill():
        with pipeline.engine.begin() as connection:
            run = runs.start(connection, "daily", "backfill", "daily", [], date(2024, 1, 2))
        return pipeline.finish(run)

    pipeline.write(article(0))
    pipeline.ingest()
    assert backfill().model_version == "fast-1"
    pipeline.promote("better")
    again = backfill()
    assert (again.model_version, again.extracted) == ("better-2", 1)


def test_new_shipped_weights_become_active(pipeline):
    pipeline.run()
    pipeline.installed["fast"] = BecauseModel("fast", "9")
    assert pipeline.run().model_version == "fast-9"


def test_the_hourly_run_leaves_a_running_backfill_its_day(pipeline):
    pipeline.write(article(0), article(1, published_at="2024-01-03T12:00:00Z"))
    backfill = pipeline.ingest(date(2024, 1, 2))
    pipeline.finish(pipeline.ingest(mode="hourly"))
    assert pipeline.causes() == ["fuel prices rose"]
    assert pipeline.finish(backfill).extracted == 1


def test_the_hourly_run_works_off_a_backlog_newest_first(pipeline, monkeypatch):
    monkeypatch.setattr(queue, "HOURLY_CHARACTERS", 10)
    pipeline.write(article(0), article(1, published_at="2024-01-03T12:00:00Z"))
    for expected in (["fuel prices rose"], ["demand weakened", "fuel prices rose"]):
        pipeline.finish(pipeline.ingest(mode="hourly"))
        assert pipeline.causes() == expected


def test_batches_stay_within_the_mapping_limit_and_hold_each_document_once(pipeline, monkeypatch):
    monkeypatch.setenv("CAUSAL_ETL_BATCH_SIZE", "1")
    monkeypatch.setattr(queue, "MAX_BATCHES", 4)
    pipeline.write(*map(article, range(40)))
    assert pipeline.plan(pipeline.ingest()) == [0, 1, 2, 3]
    batches = pipeline.column("SELECT document_ids FROM causal.batches")
    assert sorted(chain(*batches)) == pipeline.column("SELECT document_id FROM causal.documents ORDER BY 1")
    assert all(8 <= len(batch) <= 12 for batch in batches)


def test_missing_staging_is_an_error_and_never_an_empty_result(pipeline):
    pipeline.write(article(0))
    run = pipeline.ingest()
    [batch] = pipeline.plan(run)
    run_stage(pipeline.engine, run, batch, CLASSIFY)
    pipeline.rows("DELETE FROM causal.staging")
    with pytest.raises(NonRetryableError, match="missing from staging"):
        run_stage(pipeline.engine, run, batch, EXTRACT)
    with pytest.raises(NonRetryableError, match="missing from staging"):
        run_stage(pipeline.engine, run, batch + 1, CLASSIFY)
    load(pipeline.engine, run)
    with pytest.raises(NonRetryableError, match="not extracted"):
        audit(pipeline.engine, run)
    assert pipeline.run().relations == 1


def test_a_new_run_uses_what_an_abandoned_one_staged(pipeline):
    pipeline.write(article(0))
    abandoned = pipeline.ingest()
    pipeline.infer(abandoned, pipeline.plan(abandoned))
    with pipeline.engine.connect() as connection:
        assert runs.progress(connection, abandoned.run_id) == (1, 1, 1, 1)
    assert pipeline.run().relations == 1
    assert len(pipeline.model.texts_seen) == 1
