"""Each fault ends with the same rows as an undisturbed run, none lost and none doubled."""

import multiprocessing
import os
import shutil
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date

import psycopg2
import pytest
from sqlalchemy.exc import DBAPIError

import causal_models
from causal_etl import readers
from causal_etl.airflow.local.postgres import Postgres
from causal_etl.enrich import refresh
from causal_etl.errors import NonRetryableError, SourceError
from causal_etl.models.registry import catalogue
from causal_etl.pipeline import inference, intake, load
from causal_etl.pipeline.audit import audit
from causal_etl.pipeline.inference import CLASSIFY, EXTRACT, run_stage
from causal_etl.pipeline.ingest import ingest
from causal_etl.pipeline.purge import ledger
from causal_etl.pipeline.replay import replay
from causal_etl.warehouse import claims, quarantine, queue, runs
from causal_etl.warehouse.database import connect
from causal_etl.warehouse.schema import migrate
from tests.pipeline.harness import Pipeline, article, counts, write

DAY = date(2024, 1, 2)
COUNTS = (7, 6, 0, 1)


@pytest.fixture
def undisturbed(pipeline, monkeypatch):
    """The rows of a clean run, after which the warehouse is emptied. Every stage needs several commits."""
    monkeypatch.setattr(intake, "COMMIT_CHARACTERS", 3 * intake.RECORD_OVERHEAD)
    monkeypatch.setattr(inference, "CHUNK_CHARACTERS", 100)
    monkeypatch.setattr(load, "COMMIT_CHARACTERS", 3 * load.DOCUMENT_OVERHEAD)
    pipeline.write(article(0), "{broken", *map(article, range(1, 6)))
    assert counts(pipeline.run()) == COUNTS
    rows = pipeline.snapshot()
    pipeline.empty()
    return rows


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def after_call(monkeypatch, owner, name, number, fault):
    """Let a function do its work, and strike after that many calls, before its transaction can commit."""
    real, calls = getattr(owner, name), []

    def striking(*args, **options):
        result = real(*args, **options)
        calls.append(None)
        if len(calls) == number:
            fault()
        return result

    monkeypatch.setattr(owner, name, striking)


def killed(pipeline, work):
    """Do the work in a process of its own, and wait for PostgreSQL to notice that it has died."""
    pipeline.engine.dispose()
    worker = multiprocessing.get_context("fork").Process(target=work)
    worker.start()
    worker.join()
    pipeline.rows("""
        SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity
        WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'
    """)
    return worker.exitcode == -signal.SIGKILL


@pytest.mark.parametrize("victim", ["ingest", "plan", "classify", "extract", "load", "audit"])
def test_a_worker_killed_in_any_stage(pipeline, undisturbed, monkeypatch, victim):
    engine, run = pipeline.engine, pipeline.start()
    stages = {
        "ingest": (lambda: ingest(engine, run, pipeline.source()), refresh, "documents_loaded", 2),
        "plan": (lambda: pipeline.plan(run), queue, "make_batches", 1),
        "classify": (lambda: run_stage(engine, run, 0, CLASSIFY), pipeline.model, "classify", 2),
        "extract": (lambda: run_stage(engine, run, 0, EXTRACT), pipeline.model, "tag", 2),
        "load": (lambda: load.load(engine, run), refresh, "extractions_loaded", 2),
        "audit": (lambda: audit(engine, run), runs, "finish", 1),
    }
    for name, (work, *moment) in stages.items():
        if name == victim:
            with monkeypatch.context() as patch:
                after_call(patch, *moment, die)
                assert killed(pipeline, work)
        summary = work()
    assert pipeline.snapshot() == undisturbed
    assert (*counts(summary), summary.extracted, summary.relations) == (*COUNTS, 6, 6)


def test_postgres_restarted_during_each_load(pipeline, undisturbed, monkeypatch, tmp_path):
    with Postgres(tmp_path / "postgres").running() as server:
        pipeline = replace(pipeline, engine=connect(server.database("causal")))
        migrate(pipeline.engine)
        run = pipeline.start()

        def survive(hook, work):
            after_call(monkeypatch, refresh, hook, 2, lambda: (server.stop(), server.start()))
            with pytest.raises((DBAPIError, psycopg2.OperationalError)):
                work()
            work()

        survive("documents_loaded", lambda: ingest(pipeline.engine, run, pipeline.source()))
        pipeline.infer(run, pipeline.plan(run))
        survive("extractions_loaded", lambda: load.load(pipeline.engine, run))
        assert counts(audit(pipeline.engine, run)) == COUNTS
        assert pipeline.snapshot() == undisturbed
        pipeline.engine.dispose()


def test_a_backfill_the_hourly_run_and_a_manual_run_at_once(pipeline, undisturbed):
    together = threading.Barrier(3, timeout=300)

    def run_dag(day, mode):
        run = pipeline.start(day, mode=mode)
        together.wait()
        ingest(pipeline.engine, run, pipeline.source())
        batches = pipeline.plan(run)
        together.wait()
        return pipeline.finish(run, batches)

    with ThreadPoolExecutor(3) as workers:
        summaries = list(workers.map(run_dag, [DAY, None, None], ["daily", "hourly", "manual"]))
    assert pipeline.snapshot() == undisturbed
    assert sum(summary.new for summary in summaries) == sum(summary.relations for summary in summaries) == 6


def test_a_promotion_in_the_middle_of_a_run(pipeline, undisturbed):
    run = pipeline.ingest(DAY)
    run_stage(pipeline.engine, run, *pipeline.plan(run), CLASSIFY)
    promoted = pipeline.promote("better")
    assert pipeline.finish(run).model_version == "fast-1"
    assert (pipeline.snapshot(), promoted.texts_seen) == (undisturbed, [])


def test_a_corrupt_model_file_is_refused(engine, tmp_path):
    pipeline = Pipeline(engine, tmp_path / "inbox", {})
    pipeline.write({"id": "a", "text": "Revenue fell 8% because demand weakened."})
    folder = shutil.copytree(causal_models.locate("fast").path, tmp_path / "model")
    with engine.begin() as connection:
        catalogue.activate(connection, causal_models.locate(folder), location=str(folder), reason="test")
    weights = max(folder.iterdir(), key=lambda path: path.stat().st_size)
    sound = weights.read_bytes()

    weights.write_bytes(sound[:-1] + bytes([sound[-1] ^ 1]))
    run = pipeline.ingest()
    with pytest.raises(causal_models.ModelError, match="checksum"):
        pipeline.finish(run)
    assert (pipeline.causes(), pipeline.quarantined()) == ([], [])

    weights.write_bytes(sound)
    pipeline.finish(run)
    assert pipeline.causes() == ["demand weakened"]
    inference.load_model.cache_clear()


def test_a_worker_with_another_model_than_the_pinned_one_refuses(pipeline):
    pipeline.write(article(0))
    run = pipeline.ingest()
    batches = pipeline.plan(run)
    pipeline.model.checksum = "9"
    with pytest.raises(NonRetryableError, match="pinned to fast-1"):
        pipeline.infer(run, batches)


def test_one_failing_source_does_not_stop_the_others(pipeline, tmp_path):
    pipeline.write(article(0))
    absent = pipeline.source(name="absent", path=tmp_path / "absent")
    run = pipeline.start(sources=["absent", "inbox"])
    with pytest.raises(SourceError):
        ingest(pipeline.engine, run, absent)
    ingest(pipeline.engine, run, pipeline.source())
    with pytest.raises(NonRetryableError, match=r"Source absent failed: .* does not exist"):
        pipeline.finish(run)
    assert pipeline.causes() == ["demand weakened"]

    write(absent.path / "news.jsonl", article(1))
    for source in (absent, pipeline.source()):
        ingest(pipeline.engine, run, source)
    summary = pipeline.finish(run)
    assert (summary.state, *counts(summary), len(pipeline.model.texts_seen)) == ("success", 2, 2, 0, 0, 2)


def fail():
    raise RuntimeError("index out of range")


@pytest.mark.parametrize(("fault", "reason"), [(fail, "reader_failed"), (die, "reader_crashed")])
def test_a_file_that_crashes_a_reader_is_quarantined_alone(pipeline, undisturbed, monkeypatch, fault, reason):
    real = readers.read
    monkeypatch.setattr(readers, "read", lambda path, **how: fault() if "poison" in how["name"] else real(path, **how))
    pipeline.write(article(9), name="a-poison.jsonl")
    run = pipeline.start()
    for _ in range(claims.FATAL_CRASHES if fault is die else 0):
        assert killed(pipeline, lambda: ingest(pipeline.engine, run, pipeline.source()))
    ingest(pipeline.engine, run, pipeline.source())
    pipeline.finish(run)
    assert pipeline.snapshot() == (*undisturbed[:2], [("file", reason), *undisturbed[2]])


@pytest.mark.parametrize(
    ("stage", "fault", "reason"),
    [("classify", fail, "model_failed"), ("extract", fail, "model_failed"), ("extract", die, "model_crashed")],
)
def test_a_document_that_crashes_the_model_is_quarantined_alone(pipeline, undisturbed, stage, fault, reason):
    pipeline.model.before = lambda doing, text: doing == stage and "store 3" in text and fault()
    run = pipeline.ingest()
    batches = pipeline.plan(run)
    for _ in range(claims.FATAL_CRASHES if fault is die else 0):
        assert killed(pipeline, lambda: pipeline.infer(run, batches))
    assert pipeline.finish(run, batches).extracted == 5
    assert pipeline.quarantined() == [("line 2", "bad_json"), ("line 5", reason)]

    del pipeline.model.before
    assert pipeline.run().planned == 0
    replay(pipeline.engine, quarantine.Selection(reason=reason), readers.ReadOptions())
    assert pipeline.snapshot() == undisturbed


def test_a_batch_that_runs_out_of_memory_is_split_and_retried(pipeline, undisturbed, monkeypatch):
    monkeypatch.setattr(inference, "CHUNK_CHARACTERS", 10_000)
    real, sizes = pipeline.model.tag, []

    def small_gpu(texts, candidates):
        sizes.append(len(texts))
        if len(texts) > 2:
            raise RuntimeError("CUDA out of memory")
        return real(texts, candidates)

    monkeypatch.setattr(pipeline.model, "tag", small_gpu)
    pipeline.run()
    assert (pipeline.snapshot(), sizes) == (undisturbed, [6, 3, 1, 2, 3, 1, 2])


def test_a_broken_worker_quarantines_nothing(pipeline, undisturbed):
    pipeline.model.before = lambda stage, text: fail()
    run = pipeline.ingest()
    with pytest.raises(RuntimeError):
        pipeline.finish(run)
    del pipeline.model.before
    pipeline.finish(run)
    assert pipeline.snapshot() == undisturbed


def test_loading_a_purged_source_by_hand_says_why_it_takes_nothing(pipeline, monkeypatch):
    monkeypatch.setattr(ledger, "is_purged", lambda session, name: True)
    assert pipeline.finish(pipeline.ingest(mode="hourly")).state == "success"
    with pytest.raises(NonRetryableError, match="purge --lift"):
        pipeline.ingest()


def test_an_empty_day_succeeds(pipeline):
    summary = pipeline.run(DAY)
    assert (summary.state, summary.read, summary.planned) == ("success", 0, 0)
