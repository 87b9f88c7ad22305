import csv
import io
import re
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest
from click.testing import CliRunner

from causal_etl.cli.quarantine import quarantine
from causal_etl.errors import NonRetryableError
from causal_etl.pipeline.replay import replay
from causal_etl.readers import ReadOptions
from causal_etl.sources import FolderSource
from causal_etl.warehouse.quarantine import Selection
from tests.pipeline.harness import article, counts


class Feed(FolderSource):
    has_history = False


def test_bad_records_are_set_aside_and_the_rest_go_on(pipeline):
    path = pipeline.write(article(0), "{broken", article(1), article(2, published_at="2099-01-01"), article(3))
    assert counts(pipeline.run()) == (5, 3, 0, 2)
    assert pipeline.rows("SELECT source, origin, position, stage, reason FROM causal.quarantine ORDER BY 3") == [
        ("inbox", str(path), "line 2", "read", "bad_json"),
        ("inbox", str(path), "line 4", "validate", "future_date"),
    ]


def test_a_mostly_bad_batch_commits_its_good_records_and_then_fails(pipeline):
    pipeline.write(article(0), "{broken", "{worse")
    with pytest.raises(NonRetryableError, match="2 of 3 records were quarantined"):
        pipeline.ingest()
    assert pipeline.run().relations == 1


def test_a_mostly_bad_file_is_not_hidden_by_a_good_one(pipeline):
    pipeline.write(*map(article, range(30)), name="good.jsonl")
    pipeline.write(article(0), *["{broken"] * 9, name="bad.jsonl")
    with pytest.raises(NonRetryableError, match=r"9 of 10 records in .*bad\.jsonl"):
        pipeline.ingest()


def test_one_bad_file_among_good_ones_does_not_fail_the_run(pipeline):
    pipeline.write(article(0), article(1))
    pipeline.write(name="empty.txt")
    assert counts(pipeline.run()) == (3, 2, 0, 1)


def test_a_mended_file_supersedes_its_bad_records(pipeline):
    pipeline.write(article(0), article(1), "{broken")
    pipeline.run()
    pipeline.write(article(0), article(1), article(2))
    assert counts(pipeline.run()) == (3, 1, 2, 0)
    assert pipeline.quarantined() == []


def test_a_feeds_bad_item_is_held_once_and_outlasts_the_feed(pipeline):
    feed = Feed(name="feed", path=pipeline.inbox)
    for records in ([article(0), "{broken"], [article(1), article(0), "{broken"], [article(2)]):
        pipeline.write(*records)
        pipeline.run(source=feed)
    assert pipeline.quarantined() == [("line 3", "bad_json")]


def test_a_stray_bad_record_does_not_fail_the_hourly_run(pipeline):
    pipeline.write("{broken")
    run = pipeline.ingest(mode="hourly")
    assert counts(pipeline.finish(run)) == (1, 0, 0, 1)


@pytest.fixture
def ambiguous_file(pipeline):
    path = pipeline.write("date,text", *(f"0{n + 3}/02/2024,{article(n)['text']}" for n in range(2)), name="news.csv")
    with pytest.raises(NonRetryableError):
        pipeline.ingest()
    return path


def test_records_are_replayed_from_the_raw_store_after_a_fix(pipeline, ambiguous_file):
    ambiguous_file.unlink()
    held = pipeline.quarantined()
    assert replay(pipeline.engine, Selection(), ReadOptions()).new == 0
    assert pipeline.quarantined() == held

    result = CliRunner().invoke(quarantine, ["replay", "--day-first"], catch_exceptions=False)
    assert "2 new" in result.output
    assert pipeline.quarantined() == []
    assert pipeline.column("SELECT day FROM causal.documents ORDER BY 1") == [date(2024, 2, 3), date(2024, 2, 4)]
    assert len(pipeline.causes()) == 2


def test_a_file_mended_by_a_replay_is_not_read_and_quarantined_again(pipeline, ambiguous_file):
    replay(pipeline.engine, Selection(), ReadOptions(day_first=True))
    assert pipeline.run().read == 0


def test_changing_a_sources_options_reads_its_files_again(pipeline, ambiguous_file):
    assert counts(pipeline.run(source=pipeline.source(read={"day_first": True}))) == (2, 2, 0, 0)
    assert pipeline.quarantined() == []


def test_a_replay_says_when_the_raw_store_has_lost_the_bytes(pipeline, ambiguous_file, monkeypatch, tmp_path):
    monkeypatch.setenv("CAUSAL_ETL_RAW_STORE", str(tmp_path / "elsewhere"))
    with pytest.raises(NonRetryableError, match="no intact file"):
        replay(pipeline.engine, Selection(), ReadOptions(day_first=True))
    assert pipeline.quarantined()


def test_the_command_lists_and_counts_records(pipeline):
    pipeline.write(article(0), article(1), article(2), "{broken", article(3, published_at="2099-01-01"))
    pipeline.run()

    def rows(*arguments):
        result = CliRunner().invoke(quarantine, [*arguments, "--format", "csv"], catch_exceptions=False)
        return list(csv.DictReader(io.StringIO(result.stdout)))

    assert [row["excerpt"] for row in rows("list", "--reason", "bad_json")] == ["{broken"]
    assert {row["reason"]: row["records"] for row in rows("summary")} == {"bad_json": "1", "future_date": "1"}


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ({"cause": "other words"}, "bad_span"),
        ({"confidence": float("nan")}, "bad_confidence"),
    ],
)
def test_a_bad_relation_is_set_aside_until_it_is_replayed(pipeline, monkeypatch, fault, reason):
    pipeline.write(article(0, text=f"{article(0)['text']}\n{article(1)['text']}"))
    sound = pipeline.model.relation
    with monkeypatch.context() as patch:
        patch.setattr(pipeline.model, "relation", lambda match: replace(sound(match), **fault if match.start() else {}))
        pipeline.run()
    assert (pipeline.causes(), pipeline.quarantined()) == (["demand weakened"], [("line 1", reason)])

    replay(pipeline.engine, Selection(reason=reason), ReadOptions())
    assert (pipeline.causes(), pipeline.quarantined()) == (["demand weakened", "fuel prices rose"], [])


def test_each_run_has_data_docs_that_hold_no_article_text(pipeline):
    pipeline.write(article(0), article(1), article(2, published_at="2099-01-01"))
    index = Path(pipeline.run().data_docs)
    assert "3 checked, 1 quarantined" in index.read_text()
    documents, relations = ((index.parent / link).read_text() for link in re.findall('href="(.*?)"', index.read_text()))
    assert "days_ahead" in documents and "cause_matches_text" in relations
    assert "demand weakened" not in documents + relations
    assert not re.search(r"//\w|<script|<link|<img", documents + relations)  # nothing is loaded from other sites
    assert "nothing new" in Path(pipeline.run().data_docs).read_text()


def test_old_data_docs_are_deleted_and_nothing_else_is(pipeline, home):
    pipeline.write(article(0))
    first, second, third = (Path(pipeline.run().data_docs) for _ in range(3))
    notes = second.with_name("notes.txt")
    notes.touch()
    pipeline.rows("UPDATE causal.runs SET started_at = now() - interval '31 days' WHERE run_id < 3")
    first.unlink()
    first.mkdir()  # so that it cannot be deleted
    fourth = Path(pipeline.run().data_docs)
    first.rmdir()
    fifth = Path(pipeline.run().data_docs)

    kept = [third, fourth, fifth]
    assert {path for path in (home / "data-docs").rglob("*") if path.is_file()} == {notes, *kept}
    assert not first.parent.exists()
    assert pipeline.column("SELECT data_docs FROM causal.runs ORDER BY run_id") == [None, None, *map(str, kept)]
