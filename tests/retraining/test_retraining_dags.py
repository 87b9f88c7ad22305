"""The real DAGs, on a tiny encoder and the toy language."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import causal_models
from causal_etl.airflow.local.dag_run import run_dag
from causal_etl.cli.main import cli
from causal_etl.models.registry import store
from causal_models import devices
from tests.retraining import toy

ROOT = Path(__file__).parents[2]


def run(desk, dag_id, syllabus):
    environment = {"CAUSAL_ETL_SYLLABUS": f"tests.retraining.toy:{syllabus}", "PYTHONPATH": str(ROOT)}
    run_dag(dag_id, desk.engine, environment=environment | {"OMP_NUM_THREADS": "1"})


def knows_as(folder):
    return all(causal_models.load(folder.path).links("stated", toy.sentences(toy.UNSEEN, "as")).values())


def test_the_classifier_dag_retrains_int8_fast_itself(desk, tiny_int8):
    desk.promote(tiny_int8)
    desk.label(toy.sentences(toy.SEEN, "as"), [toy.RELATION])
    run(desk, "retrain_classifier", "ON_CPU")

    child = store.open_model(desk.active())
    assert (child.manifest.runtime, child.manifest.recipe["parent"]) == ("onnx", tiny_int8.version)
    assert child.manifest.recipe["supcon"]["supcon_temperature"]
    assert knows_as(child) and not knows_as(tiny_int8)
    report = CliRunner().invoke(cli, ["models", "report", "--format", "jsonl"])
    rows = {row["measure"]: row for row in map(json.loads, report.stdout.splitlines())}
    assert "was promoted" in report.stderr
    assert list(rows) == ["overall", "stated", "quantified", "attributes"]
    assert 0 < rows["stated"]["change_interval"][0] <= rows["stated"]["change"]


def test_the_extractor_dag_trains_members_and_distils_through_s3(desk, tiny_ensemble, tiny_fast, bucket, monkeypatch):
    monkeypatch.setenv("CAUSAL_ETL_REGISTRY", f"{bucket.url}/models")
    desk.promote(tiny_ensemble)
    desk.promote(tiny_fast)
    desk.label(toy.sentences(toy.SEEN, "as"), [toy.RELATION])
    run(desk, "retrain_extractor", "AS_ON_GPU")

    student = store.open_model(desk.active())
    assert student.manifest.recipe["parent"] == tiny_fast.version
    assert knows_as(student)
    assert desk.column("SELECT report #>> '{0,parent}' FROM causal.retrainings") == [tiny_ensemble.version]
    assert not bucket.client.list_objects_v2(Bucket=bucket.name, Prefix="models/staging")["KeyCount"]
    assert not desk.column("SELECT line FROM causal.snapshot_sentences")


@pytest.mark.slow
def test_with_nothing_to_learn_a_run_succeeds_and_trains_nothing(desk):
    run(desk, "retrain_extractor", "ON_CPU")
    assert not desk.column("SELECT part FROM causal.retrainings")


@pytest.mark.parametrize("dag_id", ["retrain_classifier", "retrain_extractor"])
def test_the_dags_start_paused_and_keep_to_their_own_pool(dag_id):
    from airflow.dag_processing.dagbag import DagBag

    dag = DagBag(ROOT / "dags" / f"{dag_id}.py").dags[dag_id]
    assert dag.is_paused_upon_creation and dag.max_active_runs == 1
    assert {(task.queue, task.pool) for task in dag.tasks} == {("gpu", "gpu_training")}


def test_without_torch_it_says_what_to_install(monkeypatch):
    from airflow.sdk.exceptions import AirflowFailException

    from causal_etl.airflow.retraining_tasks import snapshot_labels

    monkeypatch.setattr(devices, "has_torch", lambda: False)
    with pytest.raises(AirflowFailException, match="--extra torch"):
        snapshot_labels.function("classifier")
