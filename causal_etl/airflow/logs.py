"""Keeping logs from filling the disk."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

LARGEST_BYTES = 50_000_000


def delete_old(folder: Path, *, days: int) -> int:
    """Delete the logs under it that nothing has written to for that long, and the folders that this empties."""
    before = time.time() - days * 86_400
    # All are judged first, since deleting from a folder makes it new. A new folder is about to get its task's log.
    old = [path for path in sorted(folder.rglob("*"), reverse=True) if _written(path) < before]
    logs = [path for path in old if ".log" in path.suffixes and path.is_file()]
    for log in logs:
        log.unlink(missing_ok=True)
    for path in old:
        with suppress(OSError):  # it is no folder, or is not empty
            path.rmdir()
    return len(logs)


def rotate(log: Path) -> None:
    """Start a large log afresh, and keep one copy. Its writer appends, so it need not reopen the file."""
    if log.stat().st_size > LARGEST_BYTES:
        shutil.copyfile(log, f"{log}.1")
        os.truncate(log, 0)


def _written(path: Path) -> float:
    try:
        return path.lstat().st_mtime
    except FileNotFoundError:  # another task on this machine is cleaning too
        return time.time()
