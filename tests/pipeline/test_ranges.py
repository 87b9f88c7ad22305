"""One run over many days, stage by stage. A real scheduler runs it in the deployment tests."""

from datetime import date

import pytest

from causal_etl.errors import NonRetryableError, SourceError
from causal_etl.pipeline import inference, turns
from causal_etl.pipeline.audit import audit
from causal_etl.pipeline.ingest import ingest
from causal_etl.pipeline.ingest_range import OUTAGES, take_range
from causal_etl.pipeline.load import load
from causal_etl.pipeline.turns import TurnOver
from causal_etl.sources import FolderSource
from causal_etl.warehouse import ranges
from tests.pipeline.harness import article, counts

FIRST, LAST = date(2024, 1, 2), date(2024, 1, 6)
DAYS = "SELECT extract(day FROM day)::int, state FROM causal.range_days ORDER BY day"


@pytest.fixture
def source(pipeline):
    """An article a day from 1 to 7 January, except on the 4th."""
    for day in (1, 2, 3, 5, 6, 7):
        pipeline.write(article(day, published_at=f"2024-01-0{day}T12:00:00Z"), name=f"2024-01-0{day}/news.jsonl")
    return pipeline.source(partition="%Y-%m-%d/")


def start(pipeline):
    run = pipeline.start(mode="range")
    with pipeline.engine.begin() as connection:
        ranges.open_range(connection, run, FIRST, LAST)
    return run


def run_range(pipeline, source):
    run = start(pipeline)
    ingest(pipeline.engine, run, source, take_range)
    return pipeline.finish(run)


def turns_taken(task, *arguments):
    for taken in range(1, 20):
        try:
            task(*arguments)
        except TurnOver:
            continue
        return taken
    return None


def test_it_takes_its_days_in_one_batch_and_again_after_a_promotion(pipeline, source):
    summary = run_range(pipeline, source)
    assert (counts(summary), summary.extracted) == ((4, 4, 0, 0), 4)
    assert pipeline.column("SELECT checked FROM causal.validations") == [4, 4]
    coverage = pipeline.rows("SELECT extracted, intake FROM causal.coverage ORDER BY day")
    assert coverage == [(extracted, "success") for extracted in (1, 1, 0, 1, 1)]
    assert run_range(pipeline, source).planned == 0

    pipeline.promote("next")
    assert run_range(pipeline, source).read == 0
    assert pipeline.column("SELECT model_version FROM causal.cause_effects") == ["next-2"] * 4


def test_a_source_without_partitions_is_listed_once_and_only_the_range_is_extracted(pipeline, source, monkeypatch):
    listed, files = [], FolderSource.files
    monkeypatch.setattr(FolderSource, "files", lambda self, prefix: listed.append(prefix) or files(self, prefix))
    summary = run_range(pipeline, pipeline.source())
    assert (summary.new, summary.extracted, len(listed)) == (6, 4, 1)


def test_it_gives_up_its_slot_between_turns_and_does_nothing_twice(pipeline, source, monkeypatch):
    monkeypatch.setattr(turns, "TURN_SECONDS", 0)
    monkeypatch.setattr(inference, "CHUNK_CHARACTERS", 1)
    run = start(pipeline)
    assert turns_taken(ingest, pipeline.engine, run, source, take_range) == 5
    [batch] = pipeline.plan(run)
    for stage in (inference.CLASSIFY, inference.EXTRACT):
        assert turns_taken(inference.run_stage, pipeline.engine, run, batch, stage) == 4
    load(pipeline.engine, run, [batch])
    assert audit(pipeline.engine, run).extracted == len(pipeline.model.texts_seen) == 4


def test_a_failed_day_does_not_stop_the_others_and_is_taken_by_the_next_try(pipeline, source, monkeypatch):
    listed, files = [], FolderSource.files

    def flaky(self, prefix):
        listed.append(prefix)
        if listed.count(prefix) == 1 and prefix == "2024-01-03/":
            raise SourceError("Cannot list the 3rd.")
        return files(self, prefix)

    monkeypatch.setattr(FolderSource, "files", flaky)
    run = start(pipeline)
    with pytest.raises(SourceError, match="the 3rd"):
        ingest(pipeline.engine, run, source, take_range)
    assert [day for day, state in pipeline.rows(DAYS) if state == "failed"] == [3]
    ingest(pipeline.engine, run, source, take_range)
    assert listed[5:] == ["2024-01-03/"]
    assert pipeline.finish(run).extracted == 4


def test_a_source_that_is_down_is_not_asked_for_every_day(pipeline, tmp_path):
    run = start(pipeline)
    with pytest.raises(SourceError, match="does not exist"):
        ingest(pipeline.engine, run, pipeline.source(path=tmp_path / "absent", partition="%Y%m%d"), take_range)
    assert len(pipeline.rows(DAYS)) == OUTAGES
    with pytest.raises(NonRetryableError, match="Source inbox failed"):
        pipeline.finish(run)


def test_the_hourly_run_takes_the_news_and_leaves_the_range_its_history(pipeline, source):
    run = start(pipeline)
    ingest(pipeline.engine, run, source, take_range)
    assert pipeline.finish(pipeline.ingest(source=source, mode="hourly")).extracted == 2
    assert pipeline.finish(run).extracted == 4
