"""Child processes that log to a file and never outlive the command that started them."""

import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

GRACE_SECONDS = 5

# Stops what is left of the child's process group when its input closes, even if this process is killed outright.
# Airflow takes SIGTERM for the end of one task and goes on to the next, hence the SIGKILL.
_WATCHDOG = """
    read _
    kill -s TERM -- "-$0" || exit
    for _ in 1 2 3; do sleep 1; kill -s 0 -- "-$0" || exit; done
    kill -s KILL -- "-$0"
"""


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
    watchdog = ["sh", "-c", _WATCHDOG, str(process.pid)]
    with subprocess.Popen(watchdog, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True):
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
