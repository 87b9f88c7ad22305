"""A folder, or a single file, on the worker's disk."""

import os
import shutil
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Literal

from pydantic import ValidationInfo, field_validator

from causal_etl.errors import ItemError, NotReady, SourceError
from causal_etl.sources.files import NOT_DATA, FileSource, ListedFile

SETTLE_SECONDS = 2.0


class FolderSource(FileSource):
    type: Literal["folder"] = "folder"
    path: Path

    @field_validator("path")
    @classmethod
    def _absolute(cls, path: Path, info: ValidationInfo) -> Path:
        beside = info.context["folder"] if info.context else Path.cwd()
        return (beside / path.expanduser()).resolve()

    def files(self, prefix: str) -> Iterator[ListedFile]:
        if not os.path.lexists(self.path):
            raise SourceError(f"{self.path} does not exist on this machine.")
        if os.path.isfile(self.path):  # noqa: PTH113  (Path.is_file raises when a parent is unreadable)
            yield _describe(self.path, self.path.name)
            return
        start = self.path / prefix.rpartition("/")[0]
        errors: list[OSError] = []
        for path in _walk(start, errors):
            relative = path.relative_to(self.path).as_posix()
            try:
                if relative.startswith(prefix) and not NOT_DATA.search(relative) and path.is_file():
                    yield _describe(path, relative)
            except OSError as error:
                errors.append(error)
        # What has vanished was renamed or removed by its writer, or is a partition that does not exist yet.
        if unreadable := [error for error in errors if not isinstance(error, FileNotFoundError)]:
            raise SourceError(f"Cannot list {unreadable[0].filename}: {unreadable[0].strerror}.")


def _walk(start: Path, errors: list[OSError]) -> Iterator[Path]:
    """Every file in name order, through linked folders, each folder once."""
    root = start.resolve()
    visited = {root}

    def is_new(folder: Path) -> bool:
        real = folder.resolve()
        # A link such as latest -> 2024-01-02 must not stand in for the folder that it points to.
        if real in visited or (folder.is_symlink() and real.is_relative_to(root)):
            return False
        visited.add(real)
        return True

    for folder, subfolders, names in os.walk(start, onerror=errors.append, followlinks=True):
        subfolders[:] = [name for name in sorted(subfolders) if name[0] != "." and is_new(Path(folder, name))]
        yield from (Path(folder, name) for name in sorted(names))


def _describe(path: Path, relative: str) -> ListedFile:
    stat = path.stat()
    return ListedFile(
        relative=relative,
        location=os.fsencode(path).decode(errors="backslashreplace"),  # a name need not be valid UTF-8
        fingerprint=_fingerprint(stat),
        modified=stat.st_mtime,
        copy=partial(_copy_settled, path, stat),
    )


def _fingerprint(stat: os.stat_result) -> str:
    """With the inode's change time, since `cp -p` and `rsync -t` can keep both the others through an edit."""
    return f"{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns}"


def _copy_settled(path: Path, listed: os.stat_result, target: Path) -> None:
    """Copy the file, provided that nobody has written to it lately or does so meanwhile."""
    age = abs(time.time() - listed.st_mtime)
    time.sleep(max(0, SETTLE_SECONDS - age))
    try:
        shutil.copyfile(path, target)
        changed = _fingerprint(path.stat()) != _fingerprint(listed)
    except FileNotFoundError:
        changed = True
    except OSError as error:
        raise ItemError(f"Cannot copy {path}: {error.strerror}.") from error
    if changed:
        target.unlink(missing_ok=True)
        raise NotReady(f"{path} is still being written. It will be taken once it stops changing.")
