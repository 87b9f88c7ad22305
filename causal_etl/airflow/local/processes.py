"""Child processes that log to a file and never outlive the command that started them."""

import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

GRACE_SECONDS = 5

# Stops what is left of the child's process group when its input closes, even if this process is killed outright.
_WATCHDOG = ["sh", "-c", 'read _; kill -s TERM -- "-$0" 2>/dev/null']


@contextmanager
def child(
    command: Sequence[str | Path], environment: Mapping[str, str], log: Path
) -> Iterator["subprocess.Popen[bytes]"]:
    """Run a command in the background. On leaving, it and everything it started are stopped."""
    log.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with log.open("ab") as output:
        process = subprocess.Popen(
            command,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,  # Ctrl-C is for the parent, which then stops things in order
        )
    with subprocess.Popen([*_WATCHDOG, str(process.pid)], stdin=subprocess.PIPE, start_new_session=True):
        try:
            yield process
        finally:
            if process.poll() is None:
                _stop(process)


def last_line(log: Path) -> str:
    return log.read_text(errors="replace").strip().rpartition("\n")[2]


def _stop(process: "subprocess.Popen[bytes]") -> None:
    descendants = psutil.Process(process.pid).children(recursive=True)
    process.terminate()
    with suppress(subprocess.TimeoutExpired, KeyboardInterrupt):  # a second Ctrl-C cuts the wait short
        process.wait(GRACE_SECONDS)
    process.kill()
    for descendant in descendants:
        with suppress(psutil.NoSuchProcess):
            descendant.kill()
    process.wait()
