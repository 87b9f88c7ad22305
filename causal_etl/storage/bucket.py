"""A store under a prefix of an S3 bucket, at any endpoint."""

import mimetypes
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from causal_etl import retrying
from causal_etl.errors import Archived, ItemError, SourceError
from causal_etl.storage.base import Missing, Store
from causal_etl.storage.s3_client import s3_client


class Bucket(Store):
    """`s3://bucket/prefix`, or `s3://connection@bucket/prefix`. Keys are relative to the prefix."""

    def __init__(self, url: str, *, connection: str | None = None, endpoint_url: str | None = None) -> None:
        authority, _, self.prefix = url.removeprefix("s3://").partition("/")
        connection_in_url, _, self.name = authority.rpartition("@")
        self._connection = connection or connection_in_url
        self._endpoint_url = endpoint_url

    def url(self, key: str = "") -> str:
        return f"s3://{self.name}/{self.prefix}{key}"

    def create(self) -> None:
        """Make the bucket, unless it is there."""
        with self._explained("", SourceError):
            try:
                self._client.head_bucket(Bucket=self.name)
            except self._client.exceptions.ClientError as error:
                if error.response["Error"].get("Code") not in ("404", "NoSuchBucket"):
                    raise
                region = self._client.meta.region_name
                default_region = region in (None, "us-east-1", "aws-global")  # which S3 refuses to have named
                place = {} if default_region else {"CreateBucketConfiguration": {"LocationConstraint": region}}
                self._client.create_bucket(Bucket=self.name, **place)

    def objects(self, prefix: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
        """Each key that starts with the prefix, with its listing entry."""
        with self._explained(prefix, SourceError):
            for page in self._pages("list_objects_v2", prefix):
                for entry in page.get("Contents", []):
                    yield entry["Key"].removeprefix(self.prefix), entry

    def exists(self, key: str) -> bool:
        return any(found == key for found, _ in self.objects(key))

    def download(self, key: str, target: Path, *, etag: str | None = None) -> None:
        """Write the whole object, or nothing. With an ETag, only that version of it."""
        only_version = {"IfMatch": etag} if etag else {}

        def attempt() -> None:
            with self._explained(key, ItemError):
                body = self._client.get_object(Bucket=self.name, Key=self.prefix + key, **only_version)["Body"]
                with target.open("wb") as file:
                    shutil.copyfileobj(body, file, 1 << 20)

        try:
            retrying.with_retries(attempt)
        except SourceError:
            target.unlink(missing_ok=True)
            raise

    def upload(self, path: Path, key: str) -> None:
        described = {"ContentType": mimetypes.guess_type(key)[0] or "application/octet-stream"}
        with self._explained(key, SourceError):
            self._client.upload_file(str(path), self.name, self.prefix + key, ExtraArgs=described)

    @contextmanager
    def local_file(self, key: str) -> Iterator[Path]:
        with TemporaryDirectory() as folder:
            self.download(key, Path(folder, "file"))
            yield Path(folder, "file")

    @contextmanager
    def local_folder(self) -> Iterator[Path]:
        with TemporaryDirectory() as folder:
            for key, _ in self.objects():
                if key and "/" not in key:
                    self.download(key, Path(folder, key))
            yield Path(folder)

    def clear(self) -> None:
        for key, _ in list(self.objects()):
            self.delete(key)

    def delete(self, key: str) -> None:
        """Remove the object, along with the earlier versions that a versioned bucket keeps."""
        with self._explained(key, SourceError):
            self._client.delete_object(Bucket=self.name, Key=self.prefix + key)
            for page in self._pages("list_object_versions", key):
                for version in page.get("Versions", []) + page.get("DeleteMarkers", []):
                    if version["Key"] == self.prefix + key:
                        self._client.delete_object(Bucket=self.name, Key=version["Key"], VersionId=version["VersionId"])

    def _pages(self, listing: str, prefix: str) -> Iterator[dict[str, Any]]:
        return iter(self._client.get_paginator(listing).paginate(Bucket=self.name, Prefix=self.prefix + prefix))

    @cached_property
    def _client(self) -> Any:
        return s3_client(self._connection, self._endpoint_url)

    @contextmanager
    def _explained(self, key: str, refusal: type[SourceError]) -> Iterator[None]:
        from boto3.exceptions import Boto3Error
        from botocore import exceptions as boto

        try:
            yield
        except (boto.IncompleteReadError, boto.ResponseStreamingError, boto.ReadTimeoutError) as error:
            # botocore retries a request, but not a body that breaks off.
            raise retrying.Transient(f"{self.url(key)} did not arrive whole: {error}") from error
        except boto.NoCredentialsError:
            raise SourceError(f"No credentials for {self.url()}. Name an Airflow connection that has them.") from None
        except boto.ClientError as error:
            if error.response["Error"].get("Code") in ("NoSuchKey", "PreconditionFailed"):
                raise Missing(f"{self.url(key)} was replaced or removed.") from error
            if error.response["Error"].get("Code") == "InvalidObjectState":
                raise Archived(f"{self.url(key)} is archived. It can be read once it has been restored.") from error
            raise refusal(f"{self.url(key)}: {error}") from error
        except (boto.BotoCoreError, Boto3Error) as error:
            raise SourceError(f"{self.url(key)}: {error}") from error
