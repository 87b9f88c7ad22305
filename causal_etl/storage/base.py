"""What folders and buckets both offer."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path

from causal_etl.errors import NotReady


class Missing(NotReady):
    """The file is not there, or is no longer the one that was listed."""


class Store(ABC):
    """Files under keys, which are relative paths."""

    @abstractmethod
    def url(self, key: str = "") -> str: ...

    @abstractmethod
    def exists(self, key: str) -> bool: ...

    @abstractmethod
    def upload(self, path: Path, key: str) -> None:
        """Keep a copy of the file. It appears whole or not at all."""

    @abstractmethod
    def local_file(self, key: str) -> AbstractContextManager[Path]:
        """The file on this machine, for the length of a `with` block. Raises `Missing`."""

    @abstractmethod
    def local_folder(self) -> AbstractContextManager[Path]:
        """The files at the top, likewise. The folder is empty or absent if there are none."""

    @abstractmethod
    def delete(self, key: str) -> None:
        """Remove the file, if it is there."""

    @abstractmethod
    def clear(self) -> None:
        """Remove everything, at any depth."""

    def upload_all(self, paths: Iterable[Path]) -> None:
        """Each under its own name, in the order given."""
        for path in paths:
            self.upload(path, path.name)
