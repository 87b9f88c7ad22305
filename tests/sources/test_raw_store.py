import hashlib

import pytest

from causal_etl.errors import UserError
from causal_etl.raw_store import RawFileMissing, open_raw_store


@pytest.fixture(params=["folder", "s3"])
def store(request, tmp_path):
    return open_raw_store(str(tmp_path / "raw") if request.param == "folder" else request.getfixturevalue("bucket").url)


@pytest.fixture
def file(tmp_path):
    (tmp_path / "file").write_bytes(b"as\r\nreceived\0")
    return tmp_path / "file"


def test_keeps_bytes_under_their_hash_until_deleted(store, file):
    digest = store.put(file)
    assert digest == store.put(file) == hashlib.sha256(file.read_bytes()).hexdigest()
    with store.open(digest) as path:
        assert path.read_bytes() == file.read_bytes()

    store.delete(digest)
    store.delete(digest)
    with pytest.raises(RawFileMissing), store.open(digest):
        pass


def test_refuses_bytes_that_do_not_match_their_hash(bucket, file):
    store = open_raw_store(f"{bucket.url}/raw")
    digest = store.put(file)
    bucket.put(f"raw/{digest[:2]}/{digest}", b"something else")
    with pytest.raises(RawFileMissing), store.open(digest):
        pass


def test_deleting_leaves_no_version_behind(bucket, file):
    bucket.client.put_bucket_versioning(Bucket=bucket.name, VersioningConfiguration={"Status": "Enabled"})
    store = open_raw_store(bucket.url)
    store.delete(store.put(file))
    assert "Versions" not in bucket.client.list_object_versions(Bucket=bucket.name)


def test_another_scheme_is_not_taken_for_a_folder():
    with pytest.raises(UserError, match="not gs://"):
        open_raw_store("gs://bucket/raw")
