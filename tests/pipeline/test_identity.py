import random
from datetime import UTC, datetime

import pytest

from causal_etl import readers
from causal_etl.cli.run import report
from causal_etl.errors import SourceError
from causal_etl.pipeline import intake
from causal_etl.pipeline.inputs import Paths
from tests.pipeline.harness import article, counts

URL = "https://example.com/acme"
FIRST, SECOND, THIRD = (article(n)["text"] for n in range(3))


def test_a_url_identifies_a_document_across_files_and_other_ids_do_not(pipeline):
    pipeline.write(article(0, url=URL), article(1), name="monday.jsonl")
    pipeline.write(article(0, url=URL), article(2, id="a1"), name="tuesday.jsonl")
    assert counts(pipeline.run()) == (4, 3, 1, 0)
    assert len(pipeline.causes()) == 3


def test_a_url_that_is_shared_for_a_while_loses_no_statement_and_doubles_none(pipeline):
    first, second = article(0, url=URL), article(1, url=URL)
    for records in ([first], [first, second], [second]):
        pipeline.write(*records)
        pipeline.run()
    assert pipeline.causes() == ["demand weakened", "fuel prices rose"]
    assert pipeline.column("SELECT sum(stories) FROM causal.driver_trends") == [2]


def test_a_source_may_declare_its_ids_global(pipeline):
    pipeline.write(article(0), name="monday.jsonl")
    pipeline.write(article(0, text=SECOND), name="tuesday.jsonl")
    pipeline.run(source=pipeline.source(read={"ids_are_global": True}))
    assert pipeline.causes() == ["fuel prices rose"]


def test_the_previous_revision_shows_until_the_new_one_is_extracted(pipeline):
    pipeline.write(article(0))
    pipeline.run()
    pipeline.write(article(0, text=SECOND))
    run = pipeline.ingest()
    assert pipeline.causes() == ["demand weakened"]
    pipeline.finish(run)
    assert pipeline.causes() == ["fuel prices rose"]


def test_the_update_time_orders_revisions_before_arrival_does(pipeline):
    for name, text, day in (("new.jsonl", SECOND, 5), ("late.jsonl", FIRST, 3)):
        pipeline.write(article(0, url=URL, text=text, updated_at=f"2024-01-0{day}T09:00:00Z"), name=name)
        pipeline.run()
    assert pipeline.causes() == ["fuel prices rose"]


def test_a_revision_with_no_update_time_does_not_hide_a_dated_correction(pipeline):
    pipeline.write(article(0, text=SECOND, updated_at="2024-01-05T09:00:00Z"), article(0))
    pipeline.run()
    assert pipeline.causes() == ["fuel prices rose"]


def test_the_same_text_with_a_later_update_time_stays_in_earlier_back_tests(pipeline):
    for day in (3, 9):
        pipeline.write(article(0, updated_at=f"2024-01-0{day}T09:00:00Z"))
        pipeline.run()
    as_of = "SELECT cause FROM causal.cause_effects_as_of('2024-01-05Z', 'published')"
    assert pipeline.column(as_of) == ["demand weakened"]


def test_rows_without_ids_keep_their_identity_when_their_dates_are_read_differently(pipeline):
    pipeline.write(*({"text": FIRST, "published_at": f"2024-01-0{day} 23:00"} for day in (2, 7, 7)))
    assert counts(pipeline.run()) == (3, 2, 1, 0)
    assert counts(pipeline.run(source=pipeline.source(read={"timezone": "America/New_York"}))) == (3, 0, 3, 0)
    assert pipeline.column("SELECT extract(day FROM day) FROM causal.documents ORDER BY 1") == [3, 8]


def test_a_file_can_go_back_to_its_earlier_text(pipeline):
    for text in (FIRST, SECOND, FIRST):
        pipeline.write(article(0, text=text))
        pipeline.run()
    assert pipeline.causes() == ["demand weakened"]


def test_reading_an_old_file_again_does_not_undo_another_files_revision(pipeline):
    for name, text in (("old.jsonl", FIRST), ("new.jsonl", SECOND), ("old.jsonl", FIRST)):
        pipeline.write(article(0, url=URL, text=text), name=name)
        pipeline.run()
    assert pipeline.causes() == ["fuel prices rose"]


def test_rows_without_ids_are_not_revisions_of_whatever_had_their_number(pipeline):
    pipeline.write({"text": FIRST}, {"text": SECOND})
    pipeline.run()
    pipeline.write({"text": THIRD}, {"text": FIRST})
    assert counts(pipeline.run()) == (2, 1, 1, 0)
    assert len(pipeline.causes()) == 3


@pytest.mark.parametrize("commit_characters", [1, intake.COMMIT_CHARACTERS])
def test_of_two_records_with_one_id_the_first_is_kept(pipeline, monkeypatch, commit_characters):
    monkeypatch.setattr(intake, "COMMIT_CHARACTERS", commit_characters)
    records = [article(0, tickers=["ACM"]), article(0, text=SECOND), article(0, tickers=["BLT"])]
    for expected in ((3, 1, 1, 1), (3, 0, 2, 1)):
        pipeline.write(*records)
        assert counts(pipeline.run()) == expected
        assert pipeline.causes() == ["demand weakened"]
        assert pipeline.quarantined() == [("line 2", "duplicate_id")]
        assert pipeline.column("SELECT tickers FROM causal.documents") == [["ACM", "BLT"]]


def test_a_file_that_is_listed_twice_is_loaded_once(pipeline):
    path = pipeline.write(article(0), article(1), "{broken")
    summary = pipeline.run(source=Paths(name="files", paths=[path, path.parent]))
    assert counts(summary) == (3, 2, 0, 1)


def test_a_corrected_date_reaches_the_views_without_a_new_revision(pipeline):
    pipeline.write(article(0))
    pipeline.run()
    pipeline.write(article(0, published_at="2024-02-01T12:00:00Z"))
    assert counts(pipeline.run()) == (1, 0, 1, 0)
    assert pipeline.column("SELECT extract(month FROM published_at) FROM causal.cause_effects") == [2]


def test_offsets_count_code_points_in_python_and_in_sql(pipeline):
    pipeline.write(
        article(0, title="📉 Caf\u0065\u0301\u0000", text="Müller’s 📦 margin fell because milk prices rose.")
    )
    pipeline.run()
    [(text, start, end, in_sql)] = pipeline.rows("""
        SELECT text, cause_start, cause_end, substr(text, cause_start + 1, cause_end - cause_start)
        FROM causal.documents JOIN causal.extractions USING (document_id) JOIN causal.relations USING (extraction_id)
    """)
    assert text[start:end] == in_sql == "milk prices rose"


@pytest.mark.parametrize("seed", range(3))
def test_loading_in_any_order_gives_the_same_views(pipeline, seed):
    chance = random.Random(seed)
    records = [
        article(chance.randrange(4) + 4 * url, id=f"a{url}", url=f"{URL}/{url}", updated_at=f"2024-01-1{day}T09:00:00Z")
        for url in range(4)
        for day in range(3)
    ]
    records += [article(0, id=f"copy{n}", url=f"{URL}/copy{n}", published_at=f"2024-01-0{n}T08:00:00Z") for n in (1, 3)]
    pipeline.write(*records)
    pipeline.run()
    expected = pipeline.snapshot()

    pipeline.empty()
    chance.shuffle(records)
    for start in range(0, len(records), 3):
        pipeline.write(*records[start : start + 3])
        pipeline.run() if chance.random() < 0.5 else pipeline.ingest()
    pipeline.run()
    assert pipeline.snapshot() == expected


def test_correcting_a_file_keeps_what_another_file_added(pipeline):
    pipeline.write(article(0, url=URL, ticker="ACM", published_at=None), name="own.jsonl")
    pipeline.run()
    pipeline.write(article(0, url=URL, ticker="HRL"), name="other.jsonl")
    pipeline.run()
    pipeline.write(article(0, url=URL, ticker="ACME", published_at=None), name="own.jsonl")
    pipeline.run()
    assert pipeline.rows("SELECT tickers, extract(day FROM published_at) FROM causal.documents") == [
        (["ACME", "HRL"], 2)
    ]


@pytest.mark.parametrize(
    ("later", "causes"),
    [
        ({"text": "Acme warns"}, ["demand weakened"]),
        ({"title": "Acme warns", "text": "Read on."}, ["demand weakened"]),
        ({"title": "Acme warns", "text": "Withdrawn.", "updated_at": "2024-01-03T09:00:00Z"}, []),
    ],
)
def test_a_teaser_does_not_hide_its_article_but_a_retraction_does(pipeline, later, causes):
    pipeline.write(article(0, url=URL, title="Acme warns"), name="articles.jsonl")
    pipeline.run()
    pipeline.write(article(0, url=URL, **later), name="headlines.jsonl")
    pipeline.run()
    assert pipeline.causes() == causes


def test_a_row_whose_url_becomes_shared_is_stored_once(pipeline):
    first, second = article(0, url=URL), article(1, url=URL)
    for records in ([first], [second, first]):
        pipeline.write(*records)
        pipeline.ingest()
    assert pipeline.column("SELECT text FROM causal.documents ORDER BY 1") == [FIRST, SECOND]


def test_an_id_that_one_file_uses_for_unrelated_texts_loses_neither(pipeline):
    pipeline.write(article(0), article(0, text="Copper rose because mines closed."))
    assert counts(pipeline.run()) == (2, 2, 0, 0)
    assert pipeline.causes() == ["demand weakened", "mines closed"]


def test_a_headline_that_an_overwritten_file_has_again_keeps_its_first_day(pipeline):
    for day, other in ((2, SECOND), (9, "Copper rose because mines closed.")):
        pipeline.write(*({"text": text, "date": f"2024-01-0{day}"} for text in (FIRST, other)))
        pipeline.ingest()
    assert pipeline.rows(
        "SELECT extract(day FROM day) FROM causal.documents WHERE text = :text ORDER BY 1", text=FIRST
    ) == [
        (2,),
        (9,),
    ]


def test_a_row_that_comes_back_beside_its_correction_is_another_row(pipeline):
    corrected = FIRST.replace("2%", "20%")
    for texts in ([FIRST], [corrected], [corrected, FIRST]):
        pipeline.write(*({"text": text} for text in texts))
        pipeline.run()
        assert sorted(pipeline.column("SELECT quote FROM causal.cause_effects")) == sorted(texts)


@pytest.mark.parametrize(
    ("ids", "later"),
    [({}, SECOND), ({"id": None}, FIRST.replace("2%", "20%")), ({"url": URL}, "Copper rose because mines closed.")],
    ids=["revised", "corrected with no id", "rewritten"],
)
def test_a_text_that_changes_under_one_update_time_stays_out_of_earlier_back_tests(pipeline, ids, later):
    for text in (FIRST, later):
        pipeline.write(article(0, text=text, updated_at="2024-01-02T12:00:00Z", **ids), {"text": "The board meets."})
        pipeline.run()
    assert later in pipeline.column("SELECT quote FROM causal.cause_effects")
    assert pipeline.column("SELECT quote FROM causal.cause_effects_as_of('2024-01-05Z', 'published')") == [FIRST]


@pytest.mark.parametrize(
    "dates",
    [
        {"published_at": "2024-01-02 10:00"},
        {"published_at": "2024-01-02 08:00", "updated_at": "2024-01-02 10:00"},
        {"published_at": "2024-01-01T08:00Z", "updated_at": "2024-01-02 10:00"},
    ],
)
def test_a_time_with_no_zone_is_known_late_until_its_zone_is_set(pipeline, dates):
    pipeline.write(article(0, **dates))
    for options, hour in (({}, 22), ({"timezone": "America/New_York"}, 15), ({"timezone": "UTC"}, 10)):
        pipeline.ingest(source=pipeline.source(read=options))
        assert pipeline.column("SELECT known_at FROM causal.document_times") == [datetime(2024, 1, 2, hour, tzinfo=UTC)]


def test_a_page_that_is_rewritten_past_recognition_stays_out_of_earlier_back_tests(pipeline):
    for text in (FIRST, "Copper rose because mines closed."):
        pipeline.write(article(0, url=URL, text=text))
        pipeline.run()
    assert pipeline.causes() == ["demand weakened", "mines closed"]
    as_of = "SELECT cause FROM causal.cause_effects_as_of('2024-01-05Z', 'published')"
    assert pipeline.column(as_of) == ["demand weakened"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_correction_that_is_added_beside_its_row_replaces_it(pipeline, monkeypatch, order):
    monkeypatch.setattr(intake, "COMMIT_CHARACTERS", 1)
    both = [article(0), article(0, text=FIRST.replace("2%", "20%"))][::order]
    for records, percent in (([article(0)], "2%"), (both, "20%"), (both, "20%"), ([article(0)], "2%")):
        pipeline.write(*records)
        assert pipeline.run().quarantined == 0
        assert pipeline.column("SELECT effect FROM causal.cause_effects") == [f"Sales at store 0 fell {percent}"]


def test_the_run_records_what_was_unread_and_undated(pipeline, capsys):
    note = "The analyst expects the weakness to last until the summer, and sees no reason to buy the shares. " * 4
    pipeline.write(article(0, desk_view=note), article(1, published_at=None))
    report(pipeline.engine, pipeline.run())
    printed = capsys.readouterr()
    assert "Undated: 1 " in printed.out
    assert "desk_view" in printed.err
    assert pipeline.column("SELECT field FROM causal.unread_fields") == ["desk_view"]
    assert "news.jsonl: unread:" in pipeline.column("SELECT message FROM causal.intakes")[0]


def test_a_file_that_exhausts_memory_is_left_for_the_next_run(pipeline, monkeypatch):
    def read(path, *, name, **options):
        if name.endswith("big.jsonl"):
            raise MemoryError
        return readers.formats.read(path, name=name, **options)

    pipeline.write(article(0), name="big.jsonl")
    pipeline.write(article(1), name="small.jsonl")
    with monkeypatch.context() as patch:
        patch.setattr(readers, "read", read)
        with pytest.raises(SourceError, match="out of memory"):
            pipeline.ingest()
    assert counts(pipeline.run()) == (1, 1, 0, 0)
    assert len(pipeline.causes()) == 2
