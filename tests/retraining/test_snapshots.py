import json

import pytest

from causal_etl.analysis import feedback
from causal_etl.analysis.labels import Label
from causal_etl.enrich import refresh
from causal_etl.errors import NonRetryableError
from causal_etl.models.retraining import jobs, planning, snapshots
from causal_etl.models.retraining.planning import NothingNew
from causal_models import locate
from causal_models.training.syllabus import STANDARD, USERS
from tests.pipeline.conftest import pipeline  # noqa: F401  (a fixture)
from tests.pipeline.harness import article
from tests.retraining import toy


def begin(desk):
    return planning.begin(desk.engine, "extractor", toy.ON_CPU)


def learnt(desk, job):
    with desk.engine.connect() as connection:
        return {example.text: len(example.stated) for example in snapshots.examples(connection, job)}


@pytest.fixture
def reviewed(pipeline, desk, stand_in):  # noqa: F811
    """Of three sentences, one is reviewed as it stands, one is corrected and reviewed, and one is only corrected."""
    pipeline.write(*map(article, range(3)))
    pipeline.run()
    with desk.engine.begin() as connection:
        rows = connection.exec_driver_sql("SELECT * FROM causal.cause_effects ORDER BY document").all()
        for row in rows[1:]:
            feedback.mark_wrong(connection, row.document_id, *Label.from_row(row).spans, author="analyst")
        for row in rows[:2]:
            feedback.mark_reviewed(connection, row.document_id, 0, author="analyst")
    desk.promote(stand_in("mine"))
    return rows


def test_only_reviewed_sentences_are_learnt_and_they_overrule_files(desk, reviewed):
    desk.label([reviewed[0].quote.upper(), "We met in May."], [])
    assert learnt(desk, begin(desk)) == {reviewed[0].quote: 1, reviewed[1].quote: 0, "We met in May.": 0}


def test_a_run_keeps_the_labels_it_began_with(desk):
    desk.label(["We met in May."], [])
    job = begin(desk)
    desk.label(["We met in June."], [])
    assert learnt(desk, job) == {"We met in May.": 0}
    assert begin(desk).snapshot != job.snapshot
    assert desk.column("SELECT outcome FROM causal.retrainings ORDER BY 1") == ["abandoned", None]
    assert len(desk.column("SELECT line FROM causal.snapshot_sentences")) == 1


def test_a_purge_reaches_the_snapshot_and_stops_the_run(desk, reviewed):
    job = begin(desk)
    with desk.engine.begin() as connection:
        refresh.delete_documents(connection, [reviewed[0].document_id])
    assert [json.loads(line)["text"] for line in desk.column("SELECT line FROM causal.snapshot_sentences")] == [
        reviewed[1].quote
    ]
    with pytest.raises(NonRetryableError, match="by a purge"):
        learnt(desk, job)


def test_a_gpu_starts_from_the_shipped_ensemble_and_teaches_the_active_fast(desk):
    desk.label(["We met in May."], [])
    job = planning.begin(desk.engine, "extractor", toy.AS_ON_GPU)
    assert (job.parent_version, job.student_version) == (locate("ensemble").version, desk.active().version)


def test_the_promotion_set_is_never_learnt(desk):
    desk.label([text.lower() for text in toy.sentences(toy.UNSEEN, "on")], [toy.RELATION])
    with pytest.raises(NothingNew, match="promotion set"):
        begin(desk)


def test_the_same_labels_are_not_tried_twice(desk):
    with pytest.raises(NothingNew, match="has no labels"):
        begin(desk)
    desk.label(["We met in May.", "We met in June."], [])
    job = begin(desk)
    with desk.engine.begin() as connection:
        jobs.end(connection, job, "rejected")
    desk.label(["We met in June.", "We met in May."], [], name="copy.jsonl")
    with pytest.raises(NothingNew, match="not changed"):
        begin(desk)
    assert planning.begin(desk.engine, "classifier", toy.ON_CPU).snapshot == job.snapshot


@pytest.mark.parametrize(
    ("content", "complaint"),
    [(b'\n{"text": "Hi there"}', "labels/bad.jsonl, line 2: the field 'relations'"), (b"\xff\xfe{", "not UTF-8")],
)
def test_a_bad_file_in_s3_is_named(desk, bucket, monkeypatch, content, complaint):
    monkeypatch.setenv("CAUSAL_ETL_LABELS", f"{bucket.url}/labels")
    bucket.put("labels/bad.jsonl", content)
    with pytest.raises(NonRetryableError, match=complaint) as refusal:
        begin(desk)
    assert bucket.url in str(refusal.value)


def test_the_standard_syllabus_is_the_default_and_names_only_known_data():
    assert planning.chosen_syllabus() is STANDARD
    for phase in (*STANDARD.ensemble.values(), *STANDARD.fast.values()):
        assert USERS in phase.mix
        assert set(phase.mix) <= {*STANDARD.datasets, USERS, "pseudo_labels"}
    assert {"stated", "passages", "sentences"} <= set(STANDARD.fast["fine_tune"].mix)
