"""Flat folders of files, kept on disk or under an S3 prefix."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from causal_etl.errors import UserError
from causal_etl.sources.bucket import Bucket


def in_s3(location: str) -> bool:
    scheme, is_url, _ = location.partition("://")
    if is_url and scheme != "s3":
        raise UserError(f"A folder or an s3:// URL is needed, not {scheme}://.")
    return bool(is_url)


def upload(files: list[Path], location: str) -> None:
    """On disk the folder appears whole or not at all. In S3 the files appear in the order given."""
    if in_s3(location):
        bucket = _bucket(location)
        for file in files:
            bucket.upload(file, file.name)
        return
    with _draft_of(Path(location)) as draft:
        for file in files:
            with shutil.copyfile(file, draft / file.name).open("rb") as copy:
                os.fsync(copy.fileno())  # the warehouse is about to commit a row that points here


@contextmanager
def opened(location: str) -> Iterator[Path]:
    """The folder on this machine, for the length of a `with` block. It is empty or absent if nothing is there."""
    if not in_s3(location):
        yield Path(location)
        return
    bucket = _bucket(location)
    with TemporaryDirectory() as folder:
        for key, _ in bucket.objects():
            if key and "/" not in key:
                bucket.download(key, Path(folder, key))
        yield Path(folder)


def remove(location: str) -> None:
    """Everything under it, at any depth."""
    if in_s3(location):
        bucket = _bucket(location)
        for key, _ in list(bucket.objects()):
            bucket.delete(key)
    else:
        shutil.rmtree(location, ignore_errors=True)


def _bucket(location: str) -> Bucket:
    return Bucket(location.rstrip("/") + "/")


@contextmanager
def _draft_of(target: Path) -> Iterator[Path]:
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent, prefix=".incoming-") as incoming:
        draft = Path(incoming, "new")
        draft.mkdir()
        yield draft
        if target.exists():
            target.rename(Path(incoming, "old"))
        draft.rename(target)
