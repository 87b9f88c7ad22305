"""Made warehouse.dump and raw/, beside it. It runs only on causal-etl 0.1.0, with an empty CAUSAL_ETL_HOME."""

import shutil
import subprocess
from dataclasses import replace
from datetime import date
from pathlib import Path

from causal_etl.local.postgres import program
from causal_etl.local.warehouse import open_warehouse, url_of
from causal_etl.registry import catalogue
from causal_etl.retraining import jobs

from causal_etl import settings
from causal_etl.analysis import feedback
from causal_etl.analysis.labels import Label
from causal_etl.cli.main import cli
from causal_etl.pipeline import audit, inference, ingest, load
from causal_etl.sources import FolderSource
from causal_etl.warehouse import queue, runs
from causal_models.folder import locate, seal

HERE = Path(__file__).parent
COMPANIES = "name,ticker,cik,sic\nBrambleford Stores,BRMF,9000001,5331\nHalvorn Foods,HLVN,9000002,2060\n"


def run_dag(engine, dag_id, day):
    source = FolderSource(name="samples", path=shutil.copytree(settings.SAMPLES, "/tmp/news", dirs_exist_ok=True))
    with engine.begin() as connection:
        run = runs.start(connection, dag_id, f"scheduled__{day}", day, [source.name])
    ingest.ingest(engine, run, source)
    with engine.begin() as connection:
        batches = queue.plan(connection, run)
    for batch in batches:
        inference.run_stage(engine, run, batch, inference.CLASSIFY)
        inference.run_stage(engine, run, batch, inference.EXTRACT)
    load.load(engine, run)
    audit.audit(engine, run)


def give_feedback(connection):
    stated = "SELECT DISTINCT ON (document_id) * FROM causal.cause_effects WHERE kind = 'stated' AND copies = 1"
    right, wrong, fixed, added, reviewed = connection.exec_driver_sql(stated + " ORDER BY document_id LIMIT 5")
    feedback.mark_right(connection, right.document_id, *Label.from_row(right).spans, author="analyst")
    feedback.mark_wrong(connection, wrong.document_id, *Label.from_row(wrong).spans, author="analyst")
    label = replace(Label.from_row(fixed), modality="forecast")
    feedback.fix(connection, fixed.document_id, *label.spans, label, author="analyst")
    label = Label.from_row(added)
    feedback.add(connection, added.document_id, replace(label, cause=label.effect, effect=label.cause), author="admin")
    feedback.mark_reviewed(connection, reviewed.document_id, reviewed.quote_start, author="analyst")


def promote_retrained(connection):
    """The record of a retraining, without the training: the weights are its parent's."""
    parent = locate("fast")
    folder = shutil.copytree(parent.path, settings.home() / "candidate")
    model = catalogue.add(connection, seal(folder, replace(parent.manifest, recipe={"parent": parent.version})))
    versions = {"active_version": parent.version, "parent_version": parent.version, "student_version": None}
    job = jobs.start(connection, jobs.Plan(part="classifier", snapshot="0" * 64, sentences=1, **versions))
    jobs.save_report(connection, job, [{"candidate": model.version, "parent": parent.version, "comparisons": []}])
    jobs.end(connection, job, "promoted")
    catalogue.promote(connection, model, reason=f"retraining {job.retraining_id}")


with open_warehouse() as engine:
    (settings.home() / "companies.csv").write_text(COMPANIES)
    cli(["companies", str(settings.home() / "companies.csv")], standalone_mode=False)
    run_dag(engine, "causal_news_latest", None)
    with engine.begin() as connection:
        give_feedback(connection)
        promote_retrained(connection)
    run_dag(engine, "causal_news_daily", date(2026, 3, 7))
    with engine.begin() as connection:
        catalogue.roll_back(connection)
        url = connection.exec_driver_sql("SELECT max(url) FROM causal.documents").scalar()
    cli(["purge", "--url", url, "--yes"], standalone_mode=False)
    dump = [program("pg_dump"), "--format=custom", "--no-owner", "--no-acl", url_of(engine)]
    (HERE / "warehouse.dump").write_bytes(subprocess.check_output(dump))
    shutil.copytree(settings.raw_store(), HERE / "raw")
