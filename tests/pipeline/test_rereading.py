"""When a file is read better than before, the new text takes the old one's place, with its verdicts."""

import os
from dataclasses import replace

import pytest

from causal_etl import readers
from causal_etl.analysis import feedback, watch_lists
from causal_etl.analysis.delivery import deliver
from causal_etl.documents import Document
from causal_etl.pipeline.replay import reread
from causal_etl.sources import folder
from causal_models.spans import Span
from tests.pipeline.harness import article, counts

BODY = "Sales fell to $310 million because demand weakened.\nShares fell on Monday because the outlook was cut."
LINK = "https://wire.example/markets/currencies/us-dollar/live-rates-and-charts?from=story&at=top"
SHOWN = "SELECT effect, verdict FROM causal.cause_effects"


@pytest.fixture
def misread(pipeline, monkeypatch):
    """Runs the pipeline with a reader that glues on a footnote's mark, leaves a link's markup and loses a word."""
    read = readers.read

    def spoil(record):
        spoilt = isinstance(record, Document) and record.text.replace("310", "3102").replace("Monday ", "")
        spoilt = spoilt and spoilt.replace("to $", f"to [$]({LINK}) ")
        return replace(record, text=spoilt) if spoilt else record

    def run():
        with monkeypatch.context() as patch:
            patch.setattr(readers, "read", lambda *given, **named: map(spoil, read(*given, **named)))
            pipeline.run()

    return run


def judge(pipeline, verdict, opening):
    [(document_id, *offsets)] = pipeline.rows(
        "SELECT document_id, cause_start, cause_end, effect_start, effect_end FROM causal.cause_effects"
        " WHERE starts_with(effect, :opening)",
        opening=opening,
    )
    with pipeline.engine.begin() as connection:
        return verdict(connection, document_id, Span(*offsets[:2]), Span(*offsets[2:]), author="analyst")


@pytest.mark.parametrize("ids", [{"id": None}, {"url": "https://example.com/1"}])
def test_verdicts_and_back_tests_follow_the_better_text(pipeline, misread, ids):
    pipeline.write(article(0, text=BODY, **ids), {"text": "The board meets again next month."})
    misread()
    judge(pipeline, feedback.mark_right, "Sales fell to [")
    wrong = judge(pipeline, feedback.mark_wrong, "Shares")

    assert counts(reread(pipeline.engine, None, readers.ReadOptions())) == (2, 1, 1, 0)
    assert counts(reread(pipeline.engine, None, readers.ReadOptions())) == (2, 0, 2, 0)
    assert pipeline.rows(SHOWN) == [("Sales fell to $310 million", "right")]
    assert pipeline.rows(SHOWN + "_as_of('2024-01-03Z', 'published')") == pipeline.rows(SHOWN)
    assert pipeline.column("SELECT count(*) FROM causal.feedback") == [4]
    with pipeline.engine.begin() as connection:
        feedback.withdraw(connection, wrong)
    assert ("Shares fell on Monday", None) in pipeline.rows(SHOWN)


def test_the_worse_text_is_known_no_earlier_than_the_better(pipeline, misread):
    pipeline.write(article(0, text=BODY, published_at="2024-01-02 10:00"))
    misread()
    pipeline.rows("UPDATE causal.documents SET zone_assumed = false")  # as the first release stored it
    reread(pipeline.engine, None, readers.ReadOptions())
    assert pipeline.rows(SHOWN + "_as_of('2024-01-02 11:00Z', 'published')") == []


def test_old_news_that_is_read_better_is_not_mailed_as_new(pipeline, misread):
    pipeline.write(article(0, text=BODY + "\nCosts rose because tariffs went up."))
    misread()
    with pipeline.engine.begin() as connection:
        watch_list = watch_lists.save(connection, "Desk", ["topic:tariffs"])
    pipeline.rows("UPDATE causal.watch_lists SET covered_until = now()")
    assert reread(pipeline.engine, None, readers.ReadOptions()).new == 1
    assert deliver(pipeline.engine, watch_list, "today", lambda *_: None) == 0


def test_a_verdict_follows_a_corrected_figure_but_not_other_words(pipeline):
    pipeline.write(article(0, text=BODY))
    pipeline.run()
    for opening in ("Sales", "Shares"):
        judge(pipeline, feedback.mark_right, opening)
    pipeline.write(article(0, text=BODY.replace("310", "31").replace("Shares fell", "Shares rose")))
    pipeline.run()
    assert dict(pipeline.rows(SHOWN)) == {"Sales fell to $31 million": "right", "Shares rose on Monday": None}


def test_a_better_reading_of_an_old_text_does_not_replace_a_newer_one(pipeline, misread):
    pipeline.write(article(0, text=BODY, url="https://example.com/1"), name="old.jsonl")
    misread()
    pipeline.write(article(0, text=BODY.replace("310", "300"), url="https://example.com/1"), name="new.jsonl")
    pipeline.run()
    pipeline.run(source=pipeline.source(read={"publisher": "Example"}))
    assert ("Sales fell to $300 million", None) in pipeline.rows(SHOWN)


def test_an_edit_that_keeps_the_size_and_the_time_is_read(pipeline, monkeypatch):
    monkeypatch.setattr(folder, "SETTLE_SECONDS", 0)
    path = pipeline.write(article(0))
    pipeline.ingest()
    before = path.stat()
    path.write_text(path.read_text().replace("2%", "7%"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    pipeline.run()
    assert pipeline.rows(SHOWN) == [("Sales at store 0 fell 7%", None)]
