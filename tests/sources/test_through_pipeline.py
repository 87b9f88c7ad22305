"""Each source through the real stages and into the views."""

import gzip
import json
from datetime import date

import pytest

from causal_etl.errors import NonRetryableError, UserError
from causal_etl.pipeline.freshness import newly_quiet
from causal_etl.pipeline.ingest import ingest
from causal_etl.sources.edgar import EdgarSource
from causal_etl.sources.feed import FeedSource
from causal_etl.sources.s3 import S3Source
from tests.pipeline.harness import article, counts

STEEL = ("steel-1", "Acme profit falls", "https://news.example/steel", "Acme profit fell because steel cost more.")
PAGE = """<html><title>News</title><article><p>Acme profit fell because steel cost more.</p>
<p>The company closed its plant in Ohio on Tuesday because orders from carmakers dried up.</p></article></html>"""


def test_a_backfill_of_s3_puts_each_article_on_its_day(pipeline, bucket, monkeypatch):
    monkeypatch.setenv("CAUSAL_ETL_RAW_STORE", f"{bucket.url}/raw")
    for number, moment in enumerate(["01T12:00", "02T00:00", "02T12:00", "03T12:00"]):
        record = article(number, published_at=f"2024-01-{moment}:00Z")
        bucket.put(f"in/2024/01/{moment[:2]}/{number}.jsonl.gz", gzip.compress(json.dumps(record).encode()))
    source = S3Source(name="lake", url=f"{bucket.url}/in", partition="%Y/%m/%d/")
    assert [pipeline.run(date(2024, 1, day), source).extracted for day in (1, 2, 3)] == [1, 2, 1]
    assert counts(pipeline.run(None, source)) == (0, 0, 0, 0)
    assert len(pipeline.causes()) == bucket.client.list_objects_v2(Bucket=bucket.name, Prefix="raw/")["KeyCount"] == 4


def test_a_feed_with_one_guid_twice_gives_one_document_and_a_rerun_nothing(pipeline, site, rss):
    body = rss(STEEL, (*STEEL[:3], "Acme profit fell because sales slowed."))
    site.serve("/feed", lambda request: 304 if request.headers["If-None-Match"] else (200, {"ETag": "1"}, body))
    source = FeedSource(name="wire", url=site.url + "/feed")
    assert counts(pipeline.run(None, source)) == (2, 1, 0, 1)
    assert pipeline.quarantined() == [("item 2", "duplicate_id")]
    assert counts(pipeline.run(None, source)) == (0, 0, 0, 0)
    assert (len(pipeline.causes()), site.requests[-1].headers["If-None-Match"]) == (1, "1")


def test_a_linked_article_replaces_the_summary_that_stood_in_for_it(pipeline, site, internet, rss):
    source = FeedSource(name="wire", url=site.serve("/feed", rss(STEEL)), articles=True)
    internet.serve("/steel", 503)
    pipeline.run(None, source)
    assert pipeline.causes() == ["steel cost more"]
    internet.serve("/steel", PAGE)
    pipeline.run(None, source)
    assert pipeline.causes() == ["orders from carmakers dried up", "steel cost more"]
    assert pipeline.column("SELECT count(DISTINCT identity) FROM causal.documents") == [1]
    assert counts(pipeline.run(None, source)) == (0, 0, 0, 0)


def test_a_feed_says_in_a_backfill_that_it_has_no_history(pipeline, site):
    pipeline.run(date(2024, 1, 2), FeedSource(name="wire", url=site.url + "/feed"))
    assert "keeps no history" in pipeline.column("SELECT message FROM causal.intakes")[0]


def test_edgar_fails_the_run_until_a_retry_takes_just_what_is_missing(pipeline, site, shared):
    quarter, filings = "/Archives/edgar/daily-index/2025/QTR2/", ["0001213900-25-032135", "0001011438-98-000429"]
    first, second = (f"/Archives/edgar/data/1/{accession}.txt" for accession in filings)
    site.serve(quarter, '<a href="master.20250415.idx">')
    site.serve(quarter + "master.20250415.idx", "\n".join(f"1|A|8-K|20250415|{path[10:]}" for path in (first, second)))
    site.serve(first, (shared / f"inputs/edgar/full_8-K_{filings[0]}.txt").read_bytes())
    site.serve(second, (403, {}, (shared / "inputs/edgar/errors/undeclared-automated-tool.html").read_bytes()))
    source = EdgarSource(name="sec", user_agent="Acme data@example.com", base_url=site.url)

    run = pipeline.start(date(2025, 4, 15), ["sec", "inbox"])
    with pytest.raises(NonRetryableError, match="user_agent"):
        ingest(pipeline.engine, run, source)
    pipeline.write(article(1))
    ingest(pipeline.engine, run, pipeline.source())
    with pytest.raises(UserError, match=r"Source sec failed.*user_agent"):
        pipeline.finish(run)
    assert pipeline.column("SELECT origin FROM causal.files WHERE source = 'sec'") == filings[:1]
    assert pipeline.column("SELECT DISTINCT source FROM causal.documents ORDER BY 1") == ["inbox", "sec"]

    site.serve(second, (shared / f"inputs/edgar/full_8-K_1998_{filings[1]}.txt").read_bytes())
    ingest(pipeline.engine, run, source)
    assert pipeline.finish(run).state == "success"
    assert (site.paths.count(first), site.paths.count(second)) == (1, 2)


def test_a_quiet_source_raises_one_alert_for_each_silence(pipeline):
    source = pipeline.source(freshness_hours=6)

    def alerts_after(hours):
        earlier = {"hours": f"{hours} hours"}
        pipeline.rows("UPDATE causal.runs SET started_at = started_at - CAST(:hours AS interval)", **earlier)
        pipeline.rows("UPDATE causal.files SET seen_at = seen_at - CAST(:hours AS interval)", **earlier)
        pipeline.rows(
            "UPDATE causal.freshness_alerts SET quiet_since = quiet_since - CAST(:hours AS interval)", **earlier
        )
        with pipeline.engine.begin() as connection:
            return newly_quiet(connection, [source, pipeline.source(name="no-limit")])

    pipeline.ingest(None, source)  # it has never given anything
    assert [len(alerts_after(hours)) for hours in (5, 2, 1, 100)] == [0, 1, 0, 0]

    pipeline.write(article(1))
    pipeline.ingest(None, source)
    assert alerts_after(5) == []
    pipeline.write(article(1))
    pipeline.ingest(None, source)
    (alert,) = alerts_after(2)
    assert alert.startswith("Source inbox has given nothing new since")
    assert alerts_after(1) == []
