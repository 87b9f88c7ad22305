"""A source and a raw store in moto's S3, behind a gate that answers 500 or stalls when it is told to."""

import json
import threading
import uuid
from pathlib import Path

import boto3
import pytest
from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import make_server

from causal_etl import retrying
from causal_etl.errors import SourceError
from causal_etl.pipeline.ingest import ingest
from causal_etl.sources.s3 import S3Source
from tests.pipeline.harness import article, counts


class Gate:
    def __init__(self):
        self.moto = DomainDispatcherApplication(create_backend_app)
        self.faults = {}  # by method and part of the path
        self.downloads = []
        self.reopened = threading.Event()

    def __call__(self, request, respond):
        method, path = request["REQUEST_METHOD"], request["PATH_INFO"]
        for (bad_method, part), fault in list(self.faults.items()):
            if method == bad_method and part in path:
                if fault == "stall":
                    self.reopened.wait()
                respond("500 Internal Server Error", [])
                return [b"<Error><Code>InternalError</Code></Error>"]
        if method == "GET" and path.endswith(".jsonl"):
            self.downloads.append(Path(path).name)
        return self.moto(request, respond)


@pytest.fixture
def gate(monkeypatch):
    gate = Gate()
    server = make_server("127.0.0.1", 0, gate, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setattr(retrying, "ATTEMPTS", 1)
    yield gate
    gate.reopened.set()
    server.shutdown()


@pytest.mark.parametrize(
    ("request_for", "fault"), [(("GET", "1.jsonl"), 500), (("GET", "1.jsonl"), "stall"), (("PUT", "/raw/"), 500)]
)
def test_s3_answering_500_or_timing_out(pipeline, gate, monkeypatch, request_for, fault):
    client, bucket = boto3.client("s3"), uuid.uuid4().hex
    client.create_bucket(Bucket=bucket)
    for number in range(3):
        client.put_object(Bucket=bucket, Key=f"news/{number}.jsonl", Body=json.dumps(article(number)))
    source = S3Source(name="bucket", url=f"s3://{bucket}/news/")
    pipeline.run(source=source)
    undisturbed = pipeline.snapshot()
    pipeline.empty()
    monkeypatch.setenv("CAUSAL_ETL_RAW_STORE", f"s3://{bucket}/raw")
    monkeypatch.setenv("CAUSAL_ETL_DATA_DOCS", f"s3://{bucket}/docs")

    run = pipeline.start(sources=["bucket"])
    gate.faults[request_for] = fault
    with monkeypatch.context() as patch, pytest.raises(SourceError, match="s3://"):
        patch.setattr(retrying, "READ_SECONDS", 3)
        ingest(pipeline.engine, run, source)
    taken = pipeline.column("SELECT right(name, 7) FROM causal.files WHERE taken_at IS NOT NULL")

    gate.faults, gate.downloads = {}, []
    ingest(pipeline.engine, run, source)
    assert sorted(taken + gate.downloads) == ["0.jsonl", "1.jsonl", "2.jsonl"]
    assert counts(pipeline.finish(run)) == (3, 3, 0, 0)
    assert pipeline.snapshot() == undisturbed
    assert b"relations" in client.get_object(Bucket=bucket, Key=f"docs/{run.run_id}/index.html")["Body"].read()


def test_old_data_docs_are_deleted_from_s3(pipeline, gate, monkeypatch):
    client, bucket = boto3.client("s3"), uuid.uuid4().hex
    client.create_bucket(Bucket=bucket)
    monkeypatch.setenv("CAUSAL_ETL_DATA_DOCS", f"s3://{bucket}/docs")
    pipeline.run()
    pipeline.rows("UPDATE causal.runs SET started_at = now() - interval '31 days'")
    pipeline.run()
    assert [each["Key"] for each in client.list_objects_v2(Bucket=bucket)["Contents"]] == ["docs/2/index.html"]
