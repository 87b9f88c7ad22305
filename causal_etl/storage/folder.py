"""A store in a folder on this machine."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from causal_etl.errors import UserError
from causal_etl.storage.base import Missing, Store


class Folder(Store):
    def __init__(self, path: Path) -> None:
        self.path = path

    def url(self, key: str = "") -> str:
        return str(self.path / key)

    def exists(self, key: str) -> bool:
        return (self.path / key).is_file()

    def upload(self, path: Path, key: str) -> None:
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=self.path, prefix=".incoming-") as incoming:
                copy = Path(shutil.copyfile(path, Path(incoming, "copy")))
                with copy.open("rb") as file:
                    os.fsync(file.fileno())  # the warehouse is about to commit rows that point here
                (self.path / key).parent.mkdir(parents=True, exist_ok=True)
                copy.replace(self.path / key)
        except OSError as error:
            raise UserError(f"Cannot write to {self.path}: {error.strerror}.") from error

    @contextmanager
    def local_file(self, key: str) -> Iterator[Path]:
        if not self.exists(key):
            raise Missing(f"{self.url(key)} does not exist.")
        yield self.path / key

    @contextmanager
    def local_folder(self) -> Iterator[Path]:
        yield self.path

    def delete(self, key: str) -> None:
        (self.path / key).unlink(missing_ok=True)
        with suppress(OSError):  # as in a bucket, the last file takes its folders with it
            for folder in Path(key).parents[:-1]:
                (self.path / folder).rmdir()

    def clear(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)
