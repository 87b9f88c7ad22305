"""Bytes as they were received, in a folder or in S3, each file under its SHA-256."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from causal_etl.errors import UserError
from causal_etl.storage import Missing, Store, open_store
from causal_models.checksums import sha256


class RawFileMissing(UserError):
    """The raw store does not hold the bytes that the warehouse says it does."""


class RawStore:
    def __init__(self, store: Store) -> None:
        self._store = store

    def put(self, path: Path) -> str:
        """Keep a copy of the file, and return its digest. A damaged copy is replaced."""
        digest = sha256(path)
        self._store.upload(path, _key(digest))
        return digest

    @contextmanager
    def open(self, digest: str) -> Iterator[Path]:
        """A local path to the bytes, checked against the digest, for the length of a `with` block."""
        with ExitStack() as stack:
            path = None
            with suppress(Missing):
                path = stack.enter_context(self._store.local_file(_key(digest)))
            if path is None or sha256(path) != digest:
                raise RawFileMissing(
                    f"The raw store {self._store.url()} has no intact file {digest}. Check CAUSAL_ETL_RAW_STORE."
                )
            yield path

    def has(self, digest: str) -> bool:
        return self._store.exists(_key(digest))

    def delete(self, digest: str) -> None:
        self._store.delete(_key(digest))


def open_raw_store(location: str) -> RawStore:
    return RawStore(open_store(location))


def _key(digest: str) -> str:
    return f"{digest[:2]}/{digest}"
