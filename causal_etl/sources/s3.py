"""Objects under a prefix of an S3 bucket."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from causal_etl.sources.bucket import Bucket
from causal_etl.sources.files import NOT_DATA, File, FileSource


class S3Source(FileSource):
    type: Literal["s3"] = "s3"
    url: Annotated[str, Field(pattern=r"^s3://[^/@:]+(/.*)?$")]
    connection: str | None = None
    endpoint_url: Annotated[str, Field(pattern=r"^https?://[^@\s]+$")] | None = None

    def files(self, prefix: str) -> Iterator[File]:
        bucket = Bucket(self.url.rstrip("/") + "/", connection=self.connection, endpoint_url=self.endpoint_url)
        for key, entry in bucket.objects(prefix):
            if key and not NOT_DATA.search(key):
                yield File(
                    relative=key,
                    location=bucket.url(key),
                    fingerprint=entry["ETag"].strip('"'),
                    modified=entry["LastModified"].timestamp(),
                    copy=partial(bucket.download, key, etag=entry["ETag"]),
                )
