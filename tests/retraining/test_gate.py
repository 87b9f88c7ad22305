from dataclasses import replace

import numpy as np
import pytest

import causal_models
from causal_etl.errors import NonRetryableError
from causal_etl.models.registry import catalogue
from causal_etl.models.retraining import evaluating, planning, promotion
from causal_etl.models.retraining.planning import NothingNew
from causal_etl.models.retraining.training import Trainer
from causal_etl.storage import open_store
from causal_models.training.comparing import compare
from tests.retraining import toy


def evaluated(desk, syllabus=toy.ON_CPU, part="extractor"):
    trainer = Trainer(desk.engine, planning.begin(desk.engine, part, syllabus), syllabus)
    for step in ["tag"] if part == "extractor" else ["supcon", "fine_tune"]:
        trainer.train(step, *trainer.members())
    trainer.assemble()
    if trainer.job.student_version:
        trainer.distil(trainer.job.student_version)
    evaluating.evaluate(trainer)
    return trainer.job.retraining_id


@pytest.fixture
def taught(desk, tiny_fast):
    desk.promote(tiny_fast)
    desk.label(toy.sentences(toy.SEEN, "as"), [toy.RELATION])
    return desk


def test_a_ruined_candidate_is_rejected(taught, tiny_fast):
    taught.label(toy.sentences(toy.SEEN, "on"), [])  # says that no sentence has a cause
    phase = replace(toy.ON_CPU.fast["tag"], mix={toy.USERS: toy.ALL})
    job = promotion.decide(taught.engine, evaluated(taught, replace(toy.ON_CPU, fast={"tag": phase})))
    stated = next(row for row in promotion.report_rows(job) if row["measure"] == "stated")
    assert (job.outcome, stated["candidate"], stated["passed"]) == ("rejected", 0, False)
    assert stated["change_interval"][1] < 0
    assert taught.active().version == tiny_fast.version


def test_a_promotion_happens_once_and_a_rollback_sticks(taught, tiny_fast, home):
    retraining_id = evaluated(taught)
    assert promotion.decide(taught.engine, retraining_id).outcome == "promoted"
    texts = toy.sentences(toy.UNSEEN, "as")
    parent, child = causal_models.load(tiny_fast.path), causal_models.load(taught.active().location)
    assert not any(parent.links("stated", texts).values())
    assert all(child.links("stated", texts).values())
    assert np.array_equal(child.scorer.gate(texts), parent.scorer.gate(texts))  # only the stated head has moved
    assert not [path for folder in ("models/staging", "retraining") for path in (home / folder).rglob("*.*")]
    with pytest.raises(NothingNew):
        evaluated(taught)

    with taught.engine.begin() as connection:
        catalogue.roll_back(connection)
    promotion.decide(taught.engine, retraining_id)
    with pytest.raises(NothingNew):
        evaluated(taught)
    assert taught.active().version == tiny_fast.version


def test_correcting_only_attributes_moves_no_span(desk, tiny_fast):
    desk.promote(tiny_fast)
    desk.label(toy.sentences(toy.SEEN, "on"), [toy.RELATION | {"drivers": ["supply"]}])
    desk.label(toy.sentences(toy.SEEN, "in"), [], name="plain.jsonl")
    phase = replace(toy.ON_CPU.fast["tag"], mix={toy.USERS: toy.ALL}, batch_size=1, epochs=8)
    job = promotion.decide(desk.engine, evaluated(desk, replace(toy.ON_CPU, fast={"tag": phase}, tolerance=100)))
    assert job.outcome == "promoted"
    texts = toy.sentences(toy.UNSEEN, "on")
    before, after = (
        [link for links in causal_models.load(model).links("stated", texts).values() for link in links]
        for model in (tiny_fast.path, desk.active().location)
    )
    assert [(link.spans, link.score) for link in after] == [(link.spans, link.score) for link in before]
    assert {link.attributes["drivers"] for link in after} == {("supply",)}


def test_a_candidate_whose_parent_was_replaced_is_not_promoted(taught, stand_in):
    retraining_id, newcomer = evaluated(taught), stand_in("newcomer")
    taught.promote(newcomer)
    assert promotion.decide(taught.engine, retraining_id).outcome == "superseded"
    assert taught.active().version == newcomer.version


def test_with_no_gpu_the_ensemble_stays_active(taught, tiny_ensemble):
    taught.promote(tiny_ensemble)
    assert promotion.decide(taught.engine, evaluated(taught)).outcome == "registered"
    assert taught.active().version == tiny_ensemble.version


def test_with_a_gpu_the_ensemble_is_retrained_and_fast_is_distilled(taught, tiny_ensemble, tiny_fast):
    taught.promote(tiny_ensemble)
    job = promotion.decide(taught.engine, evaluated(taught, toy.AS_ON_GPU, "classifier"))
    assert [entry["parent"] for entry in job.report] == [tiny_ensemble.version, tiny_fast.version]
    assert taught.active().version == job.report[0]["candidate"]
    before, after = tiny_ensemble.manifest.files, causal_models.locate(taught.active().location).manifest.files
    assert [name for name in before if before[name] != after[name]] == ["classifier.safetensors"]


def test_missing_staging_is_an_error(taught):
    trainer = Trainer(taught.engine, planning.begin(taught.engine, "classifier", toy.ON_CPU), toy.ON_CPU)
    trainer.train("supcon", "small")
    open_store(trainer.job.staging).clear()
    with pytest.raises(NonRetryableError, match="missing from staging"):
        trainer.train("fine_tune", "small")
    with pytest.raises(NonRetryableError, match="not been evaluated"):
        promotion.decide(taught.engine, trainer.job.retraining_id)


def tallies(**wrong):
    """A hundred examples for each measure, of which so many are missed."""
    return {name: np.array([(0, 0, 1)] * count + [(1, 0, 0)] * (100 - count)) for name, count in wrong.items()}


@pytest.mark.parametrize(
    ("wrong", "tolerance", "failed"),
    [
        ({}, 0, []),
        ({"stated": 11}, 0, ["stated"]),
        ({"stated": 11}, 1, []),
        ({"quantified": 11, "attributes": 11}, 0, []),
        ({"quantified": 30}, 0, ["quantified"]),
        ({"attributes": 30}, 0, ["attributes"]),
    ],
)
def test_a_gain_in_one_measure_excuses_no_loss_in_another(wrong, tolerance, failed):
    usual = {"stated": 10, "quantified": 10, "attributes": 10}
    parent, candidate = tallies(overall=40, **usual), tallies(overall=0, **usual | wrong)
    assert [row["measure"] for row in compare(parent, candidate, tolerance=tolerance) if not row["passed"]] == failed
