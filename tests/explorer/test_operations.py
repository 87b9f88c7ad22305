"""Runs, Coverage and Quarantine."""

from datetime import date

from causal_etl.warehouse import ranges, runs
from causal_etl.warehouse.abandoned import attending
from causal_etl.warehouse.files import RawFile, begin_reading

HOLD = """
    INSERT INTO causal.quarantine (run_id, stage, reason, detail, source, origin, position, excerpt, file_id)
    SELECT 1, 'read', :reason, 'Set `--encoding`.', 'wire', 'day.jsonl', 'line ' || n, 'record ' || n || ';', :file
    FROM generate_series(1, :records) AS n
"""


def table(page, selector="//main"):
    return [[" ".join(cell.text_content().split()) for cell in row] for row in page.xpath(selector + "//tr[td]")]


def test_a_run_that_ended_without_its_audit_is_failed_with_the_cause(warehouse, page_at, in_airflow):
    for name, mode in [("killed", "manual"), ("waited for", "manual"), ("marked", "daily"), ("busy", "daily")]:
        run = warehouse.call(runs.start, name, name, mode, ["wire"], date(2024, 3, 5) if name == "marked" else None)
        warehouse.call(runs.note_failure, run, "Disk full.")
    for name in ("elsewhere", "forgotten"):
        warehouse.call(runs.start, name, name, "hourly", [])
    warehouse.run("UPDATE causal.runs SET started_at = now() - interval '1 minute'")
    warehouse.run("UPDATE causal.runs SET started_at = '2020-01-01Z' WHERE dag_id = 'forgotten'")
    in_airflow.update(marked="failed", busy="running")

    with attending(warehouse.engine) as attend:
        attend("waited for")
        listed = {run: state for state, run, *_ in table(page_at("/runs"))}
    assert listed == {
        "test manual The command was stopped before the run ended.": "failed",
        "killed manual The command was stopped before the run ended. Disk full.": "failed",
        "waited for manual Disk full.": "running",
        "marked daily Airflow marked the run failed before its audit ran. Disk full.": "failed",
        "busy daily Disk full.": "running",
        "elsewhere hourly": "running",
        "forgotten hourly The run never ended, and Airflow has no record of it.": "failed",
    }
    assert warehouse.column("SELECT intake FROM causal.coverage") == ["failed"]


def test_reprocessing_keeps_the_earlier_attempt_and_counts_lead_to_their_rows(warehouse, page_at):
    warehouse.add("{Sales fell} on [rain].")
    warehouse.run(HOLD, file=1, reason="bad_json", records=2)
    warehouse.run("UPDATE causal.runs SET state = 'success', read = 3, new = 1, quarantined = 2, relations = 1")
    for _ in range(2):  # the second is a retry of the start task
        warehouse.call(runs.start, "test", "test", "manual", ["wire"])
    page = page_at("/runs")
    assert [(row[0], row[5]) for row in table(page)] == [("running", "0"), ("success", "3")]
    files, _, quarantined, relations = page.xpath("//td[contains(@class, 'number')]/a/@href")
    assert table(page_at(files), "//*[@id='files']")[0][:2] == ["test", "wire"]
    assert page_at(quarantined).xpath("string(//*[@id='count'])") == "2 records"
    assert page_at(relations).xpath("//blockquote/mark[@class='cause']/text()") == ["rain"]
    assert not page_at("/statements", run=2).xpath("//blockquote")


def test_coverage_shows_old_days_and_their_bad_records_which_can_all_be_reached(warehouse, page_at):
    warehouse.add("Today.", published_at="2024-03-05Z")
    run = warehouse.call(runs.start, "daily", "2013", "daily", ["wire"], date(2013, 10, 1))
    file = RawFile(
        source="wire", origin="", fingerprint="", name="", options={}, raw_hash="", rolling=False, day=run.day
    )
    warehouse.run(HOLD, file=warehouse.call(begin_reading, run, file).file_id, reason="bad_json", records=120)
    warehouse.run(HOLD, file=1, reason="no_text", records=3)
    page = page_at("/coverage", until="2024-12-31")
    assert [(row[0], row[5]) for row in table(page, "//*[@id='days']")] == [("5 Mar 2024", "0"), ("1 Oct 2013", "120")]
    assert "?until=2013-10-01" in page.xpath("//*[@id='months']//a/@href")

    [address], seen = page.xpath("//*[@id='days']//a[.='120']/@href"), []
    while address:
        page = page_at(address)
        assert page.xpath("string(//*[@id='count'])") == "120 records"
        seen += page.xpath("//pre/text()")
        address = next(("/quarantine" + query for query in page.xpath("//a[.='Older']/@href")), None)
    assert seen == [f"record {number};" for number in range(120, 0, -1)]
    narrowed = page_at("/quarantine", q="RECORD 2;", reason="no_text")
    assert (narrowed.xpath("//pre/text()"), narrowed.xpath("//td/code/text()")) == (["record 2;"], ["--encoding"])


def test_a_backfill_shows_its_progress_its_rate_and_the_time_left(warehouse, page_at):
    def progress(path):
        return " ".join(page_at(path).xpath("string(//*[progress]/p)").split())

    run = warehouse.call(runs.start, "range", "2013", "range", ["wire", "feed"])
    warehouse.call(runs.set_intake, run, "feed", "success", "It keeps no history.")
    warehouse.call(ranges.open_range, run, date(2013, 10, 1), date(2013, 10, 10))
    assert progress("/runs") == "Taking in: 0 of 10 days."
    warehouse.call(ranges.record, run, "wire", [ranges.DayOutcome(date(2013, 10, n), "success", None) for n in (1, 2)])
    warehouse.run("UPDATE causal.runs SET started_at = now() - interval '59 min 30 s' WHERE mode = 'range'")
    assert progress("/runs").startswith("Taking in: 2 of 10 days. 2 an hour, so about 3 h 5")
    warehouse.run("UPDATE causal.runs SET planned = 4000, extracted = 3000")
    warehouse.run("UPDATE causal.ranges SET planned_at = now() - interval '29 min 30 s'")
    assert progress("/coverage").startswith("Extracting: 3,000 of 4,000 documents. 6,")
    assert progress("/coverage").endswith("an hour, so about 10 min left.")
