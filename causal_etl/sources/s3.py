"""Objects under a prefix of an S3 bucket."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any, Literal

from pydantic import field_validator

from causal_etl.sources.files import NOT_DATA, FileSource, ListedFile
from causal_etl.sources.web_settings import SiteUrl
from causal_etl.storage.bucket import Bucket


class S3Source(FileSource):
    type: Literal["s3"] = "s3"
    url: str
    connection: str | None = None
    endpoint_url: SiteUrl | None = None

    @field_validator("url")
    @classmethod
    def _names_a_bucket(cls, url: str) -> str:
        if not re.fullmatch(r"s3://[\w.-]+(/.*)?", url):
            raise ValueError("must look like s3://bucket/prefix")
        return url

    def files(self, prefix: str) -> Iterator[ListedFile]:
        bucket = Bucket(self.url, connection=self.connection, endpoint_url=self.endpoint_url)
        if bucket.prefix and not bucket.prefix.endswith("/"):  # one object, or a folder written without its slash
            key, entry = next(bucket.objects(), (None, {}))
            if key == "" and entry["Size"]:
                yield _describe(bucket, "", entry, relative=bucket.prefix.rpartition("/")[2])
                return
            bucket.prefix += "/"
        for key, entry in bucket.objects(prefix):
            if key and not NOT_DATA.search(key):
                yield _describe(bucket, key, entry, relative=key)


def _describe(bucket: Bucket, key: str, entry: dict[str, Any], *, relative: str) -> ListedFile:
    return ListedFile(
        relative=relative,
        location=bucket.url(key),
        fingerprint=entry["ETag"].strip('"'),
        modified=entry["LastModified"].timestamp(),
        copy=partial(bucket.download, key, etag=entry["ETag"]),
    )
