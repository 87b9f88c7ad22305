from concurrent.futures import ThreadPoolExecutor
from random import Random
from unittest.mock import Mock

import pytest

from causal_etl.enrich import refresh
from tests.pipeline.harness import article

STORIES = "SELECT count(DISTINCT story_id) FROM causal.story_members"


def syndicated(report):
    edited = report.replace("Harlowe Brands said", "LONDON (Wire) - Harlowe Brands said").replace("8%", "8 percent")
    return edited.replace("weak demand", "very weak demand") + "\n{Costs rose} on [dearer steel]."


def test_copies_hold_the_union_of_their_statements_each_dated_by_its_earliest_copy(warehouse, report):
    warehouse.add(syndicated(report), "late", published_at="2024-03-11 09:00Z")
    warehouse.add(report, "early")
    rows = warehouse.run(
        "SELECT cause, document, copies, published_at::date::text FROM causal.cause_effects ORDER BY 1"
    )
    assert rows == [("dearer steel", "late", 2, "2024-03-11"), ("weak demand in Europe", "early", 2, "2024-03-05")]
    assert warehouse.column(STORIES) == [1]
    assert warehouse.run("SELECT week::text, stories FROM causal.driver_trends") == [("2024-03-04", 1)]


def test_different_filings_never_share_a_story(warehouse, report):
    for accession in ("0001", "0002"):
        warehouse.add(report, accession, global_id=accession, form="10-K", cik=7)
    warehouse.add(report, "article")
    assert warehouse.column(STORIES) == [3]


def test_one_filing_saved_twice_counts_once(warehouse, report):
    for name in ("a.html", "b.html"):
        warehouse.add(report, name, form="10-K", cik=7)
    assert warehouse.column("SELECT copies FROM causal.cause_effects") == [2]


def test_deleting_the_copy_that_joined_two_others_parts_them(warehouse):
    headline = "{Gold falls} on [firm dollar]"
    times = {"a": "2024-03-05 00:00Z", "c": "2024-03-06 06:00Z", "b": "2024-03-05 15:00Z"}
    ids = {name: warehouse.add(headline, name, published_at=at) for name, at in times.items()}
    assert warehouse.run("SELECT document, copies FROM causal.cause_effects") == [("a", 3)]
    warehouse.call(refresh.delete_documents, [ids["b"]])
    assert warehouse.run("SELECT document, copies FROM causal.cause_effects ORDER BY 1") == [("a", 1), ("c", 1)]
    assert warehouse.column("SELECT stories FROM causal.driver_trends") == [2]


def test_a_corrected_date_moves_a_document_out_of_its_story(warehouse):
    ids = [warehouse.add("{Gold falls} on [firm dollar]", name) for name in "ab"]
    warehouse.run("UPDATE causal.documents SET published_at = '2023-01-02Z' WHERE identity = 'b'")
    warehouse.call(refresh.documents_loaded, ids[1:], {})
    refresh.group_pending(warehouse.engine)
    assert warehouse.column("SELECT week::text FROM causal.driver_trends ORDER BY 1") == ["2023-01-02", "2024-03-04"]


@pytest.mark.parametrize("workers", [1, 4])
def test_the_views_do_not_depend_on_the_order_of_arrival(warehouse, report, workers):
    headline = "{Gold falls} on [firm dollar]"
    documents = [
        (report, "a", {"updated_at": "2024-03-05 12:00Z"}),
        (report.replace("8%", "9%"), "a", {"updated_at": "2024-03-05 18:00Z"}),
        (report, "b", {}),
        (syndicated(report), "c", {"published_at": "2024-03-05 11:00Z"}),
        (syndicated(report), "d", {"published_at": None}),
        (report.replace("Harlowe", "Tessary"), "e", {}),
        (headline, "f", {"published_at": "2024-03-05 00:00Z"}),
        (headline, "g", {"published_at": "2024-03-05 15:00Z"}),
        (headline, "h", {"published_at": "2024-03-06 06:00Z"}),
    ]

    def arrive(document):
        marked, identity, columns = document
        document_id = warehouse.add(marked, identity, **columns)
        if identity in "bg":
            warehouse.extract(document_id, marked, "second", drivers=["economy"])

    def rows(source):
        own_ids = "'{document_id,relation_id,statement_id}'::text[]"
        return sorted(warehouse.column("SELECT (to_jsonb(c) - " + own_ids + ")::text FROM causal." + source + " c"))

    outcomes = []
    for seed in range(5):
        warehouse.empty()
        warehouse.activate("second")
        with ThreadPoolExecutor(workers) as pool:
            list(pool.map(arrive, Random(seed).sample(documents, len(documents))))
        outcomes.append((rows("cause_effects"), rows("driver_trends")))
        assert rows("cause_effects_as_of(now())") == rows("cause_effects")
    assert len(outcomes[0][0]) == 5
    assert all(outcome == outcomes[0] for outcome in outcomes)


def test_the_next_load_groups_what_an_interrupted_one_left(pipeline, monkeypatch):
    pipeline.write(article(0), article(0, id="copy"))
    with monkeypatch.context() as patch:
        patch.setattr(refresh, "group_stories", Mock(side_effect=KeyboardInterrupt))
        with pytest.raises(KeyboardInterrupt):
            pipeline.ingest()
    assert pipeline.run().new == 0
    assert pipeline.column("SELECT copies FROM causal.cause_effects") == [2]


def test_a_wires_update_under_another_date_joins_its_story_and_the_next_days_wrap_does_not(warehouse, report):
    url = "https://wire.example/article/2024/03/0{0}/harlowe-idUSKBN1A61BV2024030{0}"
    added = " ".join(f"Supplier {chr(97 + n) * 3} halved its orders." for n in range(20))
    update = "\n".join(["Harlowe slides on a weak year", *report.split("\n")[1:4], added])
    warehouse.add(report, "first", url=url.format(5), published_at="2024-03-05 23:00Z")
    warehouse.add(update, "update", url=url.format(6), published_at="2024-03-06 01:00Z")
    assert warehouse.column(STORIES) == [1]
    wrap = "Markets drift\n" + " ".join(f"Index {chr(97 + n) * 3} closed flat." for n in range(20))
    warehouse.add(wrap, "wrap", url=url.format(6), published_at="2024-03-06 09:00Z")
    assert warehouse.column(STORIES) == [2]
