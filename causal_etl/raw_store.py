"""Bytes as they were received, in a folder or in S3, each file under its SHA-256."""

import os
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

from causal_etl.errors import UserError
from causal_etl.sources.bucket import Bucket, Missing
from causal_models.checksums import sha256


class RawFileMissing(UserError):
    """The raw store does not hold the bytes that the warehouse says it does."""

    def __init__(self, digest: str, store: object) -> None:
        super().__init__(f"The raw store {store} has no intact file {digest}. Check CAUSAL_ETL_RAW_STORE.")


class RawStore(Protocol):
    def put(self, path: Path) -> str:
        """Keep a copy of the file, and return its digest. The copy appears whole or not at all."""

    def open(self, digest: str) -> AbstractContextManager[Path]:
        """A local path to the bytes, checked against the digest, for the length of a `with` block."""

    def has(self, digest: str) -> bool: ...

    def delete(self, digest: str) -> None:
        """Remove the bytes, if they are there."""


def open_raw_store(location: str) -> RawStore:
    """The store in a folder, at `s3://bucket/prefix`, or at `s3://connection@bucket/prefix`."""
    if location.startswith("s3://"):
        return S3Store(Bucket(location.rstrip("/") + "/"))
    if "://" in location:
        raise UserError(f"The raw store must be a folder or an s3:// URL, not {location.partition(':')[0]}://.")
    return FolderStore(Path(location))


def _key(digest: str) -> str:
    return f"{digest[:2]}/{digest}"


class FolderStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def put(self, path: Path) -> str:
        digest = sha256(path)
        target = self.folder / _key(digest)
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=self.folder, prefix=".incoming-") as incoming:
                copy = Path(shutil.copyfile(path, Path(incoming, digest)))
                with copy.open("rb") as file:
                    os.fsync(file.fileno())  # the warehouse is about to commit rows that point here
                copy.replace(target)
        except OSError as error:
            raise UserError(f"Cannot write to the raw store {self.folder}: {error.strerror}.") from error
        return digest

    @contextmanager
    def open(self, digest: str) -> Iterator[Path]:
        path = self.folder / _key(digest)
        if not self.has(digest) or sha256(path) != digest:
            raise RawFileMissing(digest, self.folder)
        yield path

    def has(self, digest: str) -> bool:
        return (self.folder / _key(digest)).is_file()

    def delete(self, digest: str) -> None:
        (self.folder / _key(digest)).unlink(missing_ok=True)


class S3Store:
    def __init__(self, bucket: Bucket) -> None:
        self.bucket = bucket

    def put(self, path: Path) -> str:
        digest = sha256(path)
        if not self.has(digest):
            self.bucket.upload(path, _key(digest))
        return digest

    @contextmanager
    def open(self, digest: str) -> Iterator[Path]:
        with TemporaryDirectory() as folder:
            path = Path(folder, digest)
            try:
                self.bucket.download(_key(digest), path)
            except Missing:
                raise RawFileMissing(digest, self.bucket.url()) from None
            if sha256(path) != digest:
                raise RawFileMissing(digest, self.bucket.url())
            yield path

    def has(self, digest: str) -> bool:
        return self.bucket.exists(_key(digest))

    def delete(self, digest: str) -> None:
        self.bucket.delete(_key(digest))
