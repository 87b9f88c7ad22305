import gzip
import json
import threading

import pytest
from click.testing import CliRunner
from sqlalchemy import inspect, literal_column, select, table

from causal_etl.analysis import feedback
from causal_etl.cli.main import cli
from causal_etl.pipeline.purge import ledger
from causal_etl.pipeline.purge.blocklist import Blocklist
from causal_etl.pipeline.purge.removal import purge
from causal_etl.pipeline.purge.rules import Rule
from causal_etl.pipeline.replay import replay
from causal_etl.readers import ReadOptions
from causal_etl.sources.feed import FeedSource
from causal_etl.warehouse.database import open_session
from causal_etl.warehouse.quarantine import Selection
from tests.pipeline.harness import article, counts, write

REUTERS = Rule.of("publisher", "Reuters")
# Every text to be purged mentions zircon, and nothing else does.
CREDITED = article(
    1,
    publisher="Daily Outlet",
    url="https://news.example/credited",
    text="LONDON (Reuters) - Output fell because zircon ran short.",
)
NAMED = article(2, publisher="Reuters", url="https://news.example/named", text="Costs rose because zircon is dear.")
UNDATED = article(3, publisher="Reuters", published_at="the other day", text="Miners gained because zircon rallied.")
BROKEN = '{"publisher": "Reuters", "text": "The zircon market'
OTHERS = [article(number, publisher="Daily Outlet") for number in range(10, 15)]


@pytest.fixture
def traces(pipeline, home):
    """Every table and file that holds a word."""

    def find(word="zircon"):
        with pipeline.engine.connect() as connection:
            places = {
                name
                for name in inspect(connection).get_table_names("causal")
                for row in connection.execute(select(literal_column("*")).select_from(table(name, schema="causal")))
                if word in str(row)
            }
        files = {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}
        unpacked = {path: gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data for path, data in files.items()}
        return places | {path.relative_to(home).parts[0] for path, data in unpacked.items() if word.encode() in data}

    return find


def command(*arguments, **options):
    return CliRunner().invoke(cli, ["purge", *arguments], **options)


def test_a_publisher_leaves_every_place_and_the_rest_is_untouched(pipeline, traces):
    pipeline.write(CREDITED, NAMED, UNDATED, BROKEN, "{no good", *OTHERS)
    pipeline.run()
    # A second copy, which no document points to.
    (pipeline.inbox / "again.jsonl.gz").write_bytes(gzip.compress(json.dumps(NAMED).encode()))
    pipeline.write(article(4, publisher="Reuters", text="Kilns shut because zircon ran out."), name="staged.jsonl")
    run = pipeline.ingest()
    pipeline.infer(run, pipeline.plan(run))
    with pipeline.engine.begin() as connection:
        (named,) = pipeline.column("SELECT document_id FROM causal.documents WHERE external_id = 'a2'")
        feedback.mark_reviewed(connection, named, 0, author="analyst")
    before, others = traces(), [cause for cause in pipeline.causes() if "zircon" not in cause]
    assert before >= {"documents", "relations", "statements", "staging", "quarantine", "feedback", "raw"}

    planned = purge(pipeline.engine, REUTERS, dry_run=True)
    assert (traces(), pipeline.rows("SELECT * FROM causal.purges")) == (before, [])
    assert purge(pipeline.engine, REUTERS) == planned == (3, 2, 2, 2, 3, set(), set(), {})
    assert traces() == set()
    assert pipeline.causes() == others
    assert pipeline.quarantined() == [("line 5", "bad_json")]
    assert not any(purge(pipeline.engine, REUTERS))

    # What is left of the mixed file still replays, and the run that was under way still ends.
    assert counts(replay(pipeline.engine, Selection(), ReadOptions())) == (6, 0, 5, 1)
    assert pipeline.finish(run, []).state == "success"


def test_it_does_not_come_back_even_without_its_credit(pipeline, traces):
    pipeline.write(CREDITED)
    pipeline.run()
    purge(pipeline.engine, REUTERS)
    pipeline.write(CREDITED | {"text": "Output fell because zircon ran short."}, NAMED, *OTHERS, name="later.jsonl")
    assert counts(pipeline.run()) == (7, 5, 2, 0)
    assert traces() == set()


def test_a_broken_record_that_names_it_late_leaves_too(pipeline, traces):
    pipeline.write('{"text": "The zircon market ' + "was quiet and " * 40 + 'closed.", "publisher": "Reuters', *OTHERS)
    pipeline.run()
    assert purge(pipeline.engine, REUTERS).quarantined == 1
    assert traces() == set()
    assert replay(pipeline.engine, Selection(), ReadOptions()).new == 0


def test_a_file_that_cannot_be_read_at_all_leaves_if_it_names_it(pipeline, traces):
    pipeline.write(*OTHERS)
    for name, content in (("theirs.pdf", b"%PDF-1.4 (Reuters) zircon"), ("other.pdf", b"%PDF-1.4 (Outlet) cobalt")):
        (pipeline.inbox / name).write_bytes(content)
    pipeline.run()
    assert purge(pipeline.engine, REUTERS).quarantined == 1
    assert (traces(), traces("cobalt")) == (set(), {"raw"})


def test_a_publisher_with_a_like_name_stays_and_is_named(pipeline):
    pipeline.write(NAMED, article(4, publisher="Thomson Reuters"), *OTHERS)
    pipeline.run()
    result = command("--publisher", "Reuters", "--yes")
    assert "'Thomson Reuters'" in result.stderr
    assert "Daily Outlet" not in result.stderr
    assert pipeline.column("SELECT count(*) FROM causal.documents") == [6]


def test_a_url_leaves_with_all_its_revisions_from_every_version_of_a_feed(pipeline, site, rss, traces):
    stays = ("b", "Dairy margins narrow", "https://news.example/story-2", "Margins fell because milk cost more.")
    versions = [
        rss(("a", "Output falls", "https://www.news.example/story/?utm_source=rss", text), stays)
        for text in ("Output fell because zircon ran short.", "Output fell by 5% because zircon ran short.")
    ]
    source = FeedSource(name="wire", url=site.serve("/feed", *versions, versions[1] + " "))
    for _ in versions:
        pipeline.run(None, source)
    removed = purge(pipeline.engine, Rule.of("url", "http://News.example/story"))
    assert (removed.documents, removed.raw_files) == (2, 2)
    assert counts(pipeline.run(None, source)) == (2, 0, 2, 0)
    assert (traces(), pipeline.causes()) == (set(), ["milk cost more"])


def test_a_source_leaves_except_for_what_another_also_gave(pipeline, tmp_path, traces):
    common = article(5, url="https://news.example/common")
    pipeline.write(NAMED, UNDATED, common)
    pipeline.run()
    pipeline.run(None, pipeline.source(name="vendor", path=write(tmp_path / "vendor.jsonl", common)))

    rule = Rule.of("source", "inbox")
    planned = purge(pipeline.engine, rule, dry_run=True)
    assert purge(pipeline.engine, rule) == planned == (1, 1, 0, 1, 1, set(), set(), {})
    pipeline.write(CREDITED, name="later.jsonl")
    assert counts(pipeline.finish(pipeline.ingest(mode="hourly"))) == (0, 0, 0, 0)
    assert traces() == set()
    assert pipeline.rows("SELECT source, cause FROM causal.cause_effects") == [("vendor", "demand weakened")]


def test_a_raw_store_in_s3_is_purged(pipeline, bucket, monkeypatch):
    monkeypatch.setenv("CAUSAL_ETL_RAW_STORE", bucket.url)
    pipeline.write(NAMED, *OTHERS)
    pipeline.run()
    purge(pipeline.engine, REUTERS)
    (entry,) = bucket.client.list_objects_v2(Bucket=bucket.name)["Contents"]
    remains = bucket.client.get_object(Bucket=bucket.name, Key=entry["Key"])["Body"].read().decode()
    assert "zircon" not in remains and all(other["text"] in remains for other in OTHERS)


@pytest.mark.parametrize("target", [("--publisher", "reuters.com"), ("--source", "inbox")])
def test_the_wrong_raw_store_is_reported_and_a_second_purge_finishes(pipeline, traces, tmp_path, target):
    pipeline.write(NAMED)
    pipeline.run()
    result = command(*target, "--yes", env={"CAUSAL_ETL_RAW_STORE": str(tmp_path / "elsewhere")})
    assert (result.exit_code, traces()) == (1, {"raw"})
    assert "1 raw files are not in" in result.output
    assert (command(*target, "--yes").exit_code, traces()) == (0, set())

    assert command(*target, "--lift").exit_code == 0
    assert pipeline.run().new == 1


def test_the_command_asks_first_and_lists_what_is_kept_out(pipeline, traces):
    assert command("--publisher", "AP", "--url", "https://news.example/").exit_code == 2
    assert "is empty" in command("--publisher", " ", "--yes").output
    assert command("--publisher", "AP", input="n\n").exit_code == 1
    assert "Nothing was changed" in command("--publisher", "AP", "--dry-run").output
    assert "associated press" not in command("--list").output
    assert "Nothing here belongs to" in command("--publisher", "AP", input="y\n").output
    assert "associated press" in command("--list").output


def test_a_purge_waits_for_an_intake_that_began_before_it(pipeline):
    waiting = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
    thread = threading.Thread(target=purge, args=(pipeline.engine, REUTERS))
    with open_session(pipeline.engine) as session:
        Blocklist.load(session)
        thread.start()
        while thread.is_alive() and pipeline.column(waiting) == [0]:
            thread.join(0.01)
        assert ledger.rules(session) == []
    thread.join()
    assert pipeline.column("SELECT value FROM causal.purges") == ["reuters"]


@pytest.mark.parametrize(
    ("url", "matches"),
    [
        ("http://www.NEWS.example/a/?id=1&utm_medium=rss#top", True),
        ("https://news.example/a?id=12", False),
        ("https://news.example/A?id=1", False),
        ("https://other.example/?from=news.example/a?id=1", False),
    ],
)
def test_a_url_matches_its_own_page_only(url, matches):
    assert Rule.of("url", "news.example/a?id=1").matches("wire", None, url) is matches


def test_an_article_that_only_mentions_the_publisher_is_not_its():
    assert not REUTERS.matches("wire", "Daily Outlet", None, "Reuters reported that")


def test_an_earlier_text_that_did_not_name_the_publisher_leaves_with_its_correction(pipeline, traces):
    for row in ({"text": "Costs rose 90% because zircon is dear."}, NAMED | {"id": None, "url": None}):
        pipeline.write(*OTHERS, {"published_at": NAMED["published_at"]} | row)
        pipeline.run()
    assert pipeline.column("SELECT max(revision) FROM causal.documents") == [2]
    assert purge(pipeline.engine, REUTERS).documents == 2
    assert traces() == set()


def test_a_source_leaves_with_a_text_that_it_gave_on_two_days(pipeline, traces):
    pipeline.write(*({"text": NAMED["text"], "date": f"2024-01-0{day}"} for day in (2, 9)))
    pipeline.run()
    assert purge(pipeline.engine, Rule.of("source", "inbox")).documents == 2
    assert traces() == set()
