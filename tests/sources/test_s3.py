import gzip
import json
import os
from datetime import date

import pytest

from causal_etl.errors import NotReady, SourceError
from causal_etl.sources import Context
from causal_etl.sources.s3 import S3Source
from causal_etl.storage.bucket import Bucket
from causal_etl.storage.s3_client import s3_client
from tests.pipeline.harness import article

LISTING = """<ListBucketResult><Contents><Key>a.gz</Key><ETag>"1"</ETag>
<LastModified>2024-01-01T00:00:00Z</LastModified></Contents></ListBucketResult>"""
LIST_PATH = "/news?list-type=2&prefix=&encoding-type=url"


def contents(saved):
    return sorted(path.read_text() for path in saved.values())


def test_lists_every_page(bucket, take, monkeypatch):
    monkeypatch.setenv("MOTO_S3_DEFAULT_MAX_KEYS", "2")
    for number in range(5):
        bucket.put(f"in/café +{number}.txt", str(number))
    for other in ("in/", "in/sub/", "in/_SUCCESS", "inbox/a.txt"):
        bucket.put(other, "")
    assert bucket.client.list_objects_v2(Bucket=bucket.name)["IsTruncated"]
    assert contents(take(S3Source(name="lake", url=f"{bucket.url}/in"))) == list("01234")


def test_a_url_may_name_one_object(bucket, take):
    bucket.put("in/news.csv", "this")
    bucket.put("in/news.csv.old", "not this")
    assert contents(take(S3Source(name="lake", url=f"{bucket.url}/in/news.csv"))) == ["this"]


def test_partitions_with_late_and_changed_objects(bucket, take):
    source = S3Source(name="lake", url=bucket.url, partition="dt=%Y-%m-%d/")
    bucket.put("dt=2024-01-01/a.txt", "first")
    bucket.put("dt=2024-01-02/a.txt", "second")
    assert contents(take(source, date(2024, 1, 1))) == ["first"]
    assert contents(take(source)) == ["second"]

    bucket.put("dt=2024-01-01/b.txt", "late")
    bucket.put("dt=2024-01-01/a.txt", "first")
    bucket.put("dt=2024-01-02/a.txt", "changed")
    assert contents(take(source)) == ["changed", "late"]


def test_an_object_replaced_after_the_listing_is_not_taken_as_the_old_one(bucket, tmp_path):
    bucket.put("a.txt", "old")
    (item,) = S3Source(name="lake", url=bucket.url).items(None, Context())
    bucket.put("a.txt", "new")
    with pytest.raises(NotReady, match="replaced"):
        item.fetch(tmp_path / "a")


def test_a_missing_bucket_is_named(bucket, take):
    with pytest.raises(SourceError, match=r"s3://nowhere/.*NoSuchBucket"):
        take(S3Source(name="lake", url="s3://nowhere"))


@pytest.mark.parametrize("region", ["us-east-1", "eu-west-1"])
def test_creating_a_bucket_twice_is_harmless(bucket, monkeypatch, region):
    monkeypatch.setenv("AWS_DEFAULT_REGION", region)
    new = Bucket(f"{bucket.url}-new/")
    new.create()
    new.create()
    assert list(new.objects()) == []


def test_a_500_and_a_download_that_ends_early_are_retried(site, take, monkeypatch):
    monkeypatch.setattr("botocore.endpoint.time.sleep", lambda seconds: None)
    whole = gzip.compress(os.urandom(5000))
    length = {"Content-Length": str(len(whole))}
    site.serve(LIST_PATH, 500, LISTING)
    site.serve("/news/a.gz", 500, (200, length, whole[:2000]), (200, length, whole))
    saved = take(S3Source(name="lake", url="s3://news", endpoint_url=site.url))
    assert saved["s3://news/a.gz"].read_bytes() == whole
    assert site.paths.count("/news/a.gz") == 3


def test_keys_and_endpoint_come_from_the_connection(site, take, monkeypatch):
    extra = {"endpoint_url": site.url, "region_name": "eu-west-1"}
    monkeypatch.setenv("AWS_ENDPOINT_URL", site.url + "/not-this")
    monkeypatch.setenv(
        "AIRFLOW_CONN_LAKE", json.dumps({"conn_type": "aws", "login": "KEY", "password": "s3cret", "extra": extra})
    )
    site.serve(LIST_PATH, "<ListBucketResult/>")
    assert take(S3Source(name="lake", url="s3://news", connection="lake")) == {}
    assert "Credential=KEY/" in site.requests[0].headers["Authorization"]
    assert "/eu-west-1/" in site.requests[0].headers["Authorization"]


def test_a_missing_connection_says_where_to_add_it(take):
    with pytest.raises(SourceError, match="AIRFLOW_CONN_LAKE"):
        take(S3Source(name="lake", url="s3://news", connection="lake"))


def test_a_connections_role_is_assumed_and_its_keys_sign_the_requests(site, s3_endpoint, take, monkeypatch):
    endpoints = {"endpoint_url": site.url, "service_config": {"sts": {"endpoint_url": s3_endpoint}}}
    extra = endpoints | {"role_arn": "arn:aws:iam::123456789012:role/reader"}
    monkeypatch.setenv("AIRFLOW_CONN_LAKE", json.dumps({"conn_type": "aws", "extra": extra}))
    site.serve(LIST_PATH, "<ListBucketResult/>")
    take(S3Source(name="lake", url="s3://news", connection="lake"))
    assert "Credential=ASIA" in site.requests[0].headers["Authorization"]


def test_a_connection_with_no_endpoint_is_not_sent_to_the_deployments_own_store(site, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL_S3", site.url)
    monkeypatch.setenv("AIRFLOW_CONN_LAKE", json.dumps({"conn_type": "aws", "login": "KEY", "password": "s3cret"}))
    assert s3_client(None, None).meta.endpoint_url == site.url
    assert s3_client("lake", None).meta.endpoint_url.endswith(".amazonaws.com")  # no request is made


def test_an_archived_object_is_noted_and_taken_once_it_is_restored(bucket, pipeline):
    bucket.put("new.jsonl", json.dumps(article(0)))
    bucket.client.put_object(Bucket=bucket.name, Key="old.jsonl", Body=json.dumps(article(1)), StorageClass="GLACIER")
    source = S3Source(name="lake", url=bucket.url)
    assert pipeline.run(source=source).new == 1
    assert "old.jsonl is archived" in pipeline.column("SELECT message FROM causal.intakes")[0]
    bucket.client.restore_object(Bucket=bucket.name, Key="old.jsonl", RestoreRequest={"Days": 1})
    assert pipeline.run(source=source).new == 1


def test_uploads_have_a_content_type_and_no_checksum_trailer(bucket, tmp_path):
    (tmp_path / "page").write_text("<p>Checked</p>")
    store, sent = Bucket(f"{bucket.url}/"), []
    store._client.meta.events.register("before-send.s3.PutObject", lambda request, **_: sent.extend(request.headers))
    store.upload(tmp_path / "page", "index.html")
    assert bucket.client.head_object(Bucket=bucket.name, Key="index.html")["ContentType"] == "text/html"
    assert sent and not [name for name in sent if "checksum" in name.lower() or "trailer" in name.lower()]
