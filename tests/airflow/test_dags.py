"""The DAG files as Airflow parses them, and real runs of them with the shipped model."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, date, datetime, time, timedelta, timezone
from types import SimpleNamespace

import pytest

from causal_etl import settings
from causal_etl.airflow.local.dag_run import run_dag
from causal_etl.airflow.local.warehouse import url_of
from causal_etl.airflow.names import DAG_IDS, INGEST_DAGS
from causal_etl.errors import UserError
from causal_etl.pipeline.audit import audit
from tests.pipeline.harness import Pipeline, article, write

NEWS = [
    ("2024-01-02", "Revenue fell 8%", "demand weakened"),
    ("2024-01-02", "Profit rose 5%", "fuel costs declined"),
    ("2024-01-03", "Sales fell 3%", "the dollar strengthened"),
]

NOTIFIER = """
from pathlib import Path
from airflow.sdk import BaseNotifier

class FileNotifier(BaseNotifier):
    template_fields = ("text",)

    def __init__(self, path, text):
        super().__init__()
        self.path, self.text = path, text

    def notify(self, context):
        with Path(self.path).open("a") as file:
            print(self.text, file=file)
"""


@pytest.fixture(scope="module")
def dags():
    from airflow.dag_processing.dagbag import DagBag

    bag = DagBag(settings.bundled("dags"))
    assert bag.import_errors == {}
    return bag.dags


def test_every_dag_has_an_owner_retries_time_outs_and_a_runbook(dags):
    assert set(dags) <= set(DAG_IDS) and set(INGEST_DAGS) <= set(dags)
    for dag in dags.values():
        assert dag.doc_md and not dag.catchup
        for task in dag.tasks:
            assert task.owner != "airflow" and task.retries and task.execution_timeout, (dag.dag_id, task.task_id)


def test_parsing_the_tasks_imports_nothing_heavy():
    script = "import sys, causal_etl.airflow.tasks; print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"great_expectations", "pandas", "torch", "onnxruntime", "boto3"} & set(imported)


def test_only_the_models_run_on_the_gpu_queue_and_pool(dags):
    for dag_id in INGEST_DAGS:
        on_gpu = [task for task in dags[dag_id].tasks if "gpu" in (task.queue, task.pool)]
        assert sorted(task.task_id for task in on_gpu) == ["classify", "extract"]
        assert all(task.queue == task.pool and task.get_closest_mapped_task_group() for task in on_gpu)


def test_the_hourly_run_outranks_the_daily_one_and_that_outranks_a_range(dags):
    latest, daily, days = (
        [task.priority_weight for task in dags[f"causal_news_{name}"].tasks] for name in ("latest", "daily", "range")
    )
    assert min(latest) > max(daily) and min(daily) > max(days)


@pytest.mark.parametrize(
    ("first", "last", "complaint"), [("2024-02-01", "2024-01-31", "is after"), ("2024-01-01", "2924-01-01", "today")]
)
def test_an_impossible_range_is_refused_at_once(monkeypatch, first, last, complaint):
    from airflow.sdk.exceptions import AirflowFailException

    from causal_etl.airflow import tasks

    context = {
        "dag_run": SimpleNamespace(logical_date=datetime.now(UTC)),
        "params": {"first_day": first, "last_day": last},
    }
    monkeypatch.setattr(tasks, "get_current_context", lambda: context)
    with pytest.raises(AirflowFailException, match=complaint):
        tasks.start.function("range")


@pytest.mark.parametrize("offset_hours", [-10, -8, 0, 5.5, 9, 13])
def test_the_days_picked_are_the_days_run_in_any_time_zone(dags, offset_hours):
    from airflow.serialization.serialized_objects import DagSerialization

    zone = timezone(timedelta(hours=offset_hours))
    first = datetime.combine(date(2024, 12, 3), time.min, zone).astimezone(UTC)
    last = datetime.combine(date(2024, 12, 5), time(23, 59), zone).astimezone(UTC)
    scheduled = DagSerialization.from_dict(DagSerialization.to_dict(dags["causal_news_daily"]))
    assert [run.logical_date.day for run in scheduled.iter_dagrun_infos_between(first, last)] == [3, 4, 5]


def test_a_notifier_that_cannot_be_made_is_explained(monkeypatch):
    from causal_etl.airflow.alerts import notifiers

    monkeypatch.setenv("CAUSAL_ETL_NOTIFIER", "slack")
    with pytest.raises(UserError, match="CAUSAL_ETL_NOTIFIER must be JSON"):
        notifiers()


def test_the_audit_names_the_error_behind_undone_work(pipeline, monkeypatch):
    from causal_etl.airflow import worker

    pipeline.write(article(0))
    run = pipeline.ingest()
    pipeline.plan(run)
    [airflow_run_id] = pipeline.column("SELECT airflow_run_id FROM causal.runs")
    context = {"dag_run": SimpleNamespace(dag_id="test", run_id=airflow_run_id)}
    monkeypatch.setattr(worker, "get_current_context", lambda: context)
    with pytest.raises(RuntimeError), worker.model_stage():
        raise RuntimeError("no CUDA device")
    with pytest.raises(UserError, match=r"still pending\. RuntimeError: no CUDA device"):
        audit(pipeline.engine, run)


def asset_events(airflow_database):
    with closing(sqlite3.connect(airflow_database)) as connection:
        return [json.loads(extra) for (extra,) in connection.execute("SELECT extra FROM asset_event")]


@pytest.mark.slow
def test_a_daily_run_with_a_failing_source_loads_the_rest_and_alerts_once(engine, home, tmp_path):
    records = [{"id": cause, "published_at": day, "text": f"{effect} because {cause}."} for day, effect, cause in NEWS]
    write(home / "inbox" / "news.jsonl", *records)
    (home / "sources.toml").write_text(
        "".join(f'[sources.{name}]\ntype = "folder"\npath = "{name}"\n' for name in ("absent", "inbox"))
    )
    (tmp_path / "file_notifier.py").write_text(NOTIFIER)
    notifier = {"class": "file_notifier.FileNotifier", "path": str(tmp_path / "alerts"), "text": "{{ exception }}"}
    environment = {
        "PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path]),
        "CAUSAL_ETL_BATCH_SIZE": "1",
        "CAUSAL_ETL_NOTIFIER": json.dumps(notifier),
        "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": f"sqlite:///{tmp_path}/airflow.db",
    }
    moment = datetime(2024, 1, 2, tzinfo=UTC)
    run = run_dag("causal_news_daily", engine, logical_date=moment, environment=environment, check=False)

    assert run.state == "failed"
    warehouse = Pipeline(engine, None, {})
    assert warehouse.rows("SELECT day, state, read, extracted FROM causal.runs") == [(date(2024, 1, 2), "failed", 3, 2)]
    assert warehouse.causes() == ["demand weakened", "fuel costs declined"]
    assert warehouse.column("SELECT count(*) FROM causal.batches") == [2]
    [alert] = (tmp_path / "alerts").read_text().splitlines()
    assert alert.startswith("Source absent failed")
    [event] = asset_events(tmp_path / "airflow.db")
    assert (event["day"], event["relations"] > 0) == ("2024-01-02", True)


@pytest.mark.slow
def test_an_empty_hourly_run_succeeds_through_the_airflow_connection(engine, tmp_path):
    environment = {
        "CAUSAL_ETL_DATABASE_URL": "",
        "AIRFLOW_CONN_CAUSAL_WAREHOUSE": url_of(engine),
        "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": f"sqlite:///{tmp_path}/airflow.db",
    }
    run_dag("causal_news_latest", engine, environment=environment)
    assert Pipeline(engine, None, {}).rows("SELECT day, state, planned FROM causal.runs") == [(None, "success", 0)]
    assert asset_events(tmp_path / "airflow.db") == []
