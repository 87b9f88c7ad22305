"""Timing a whole `causal-etl` command, start-up included."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

INPUTS = Path(__file__).resolve().parents[2] / "shared" / "inputs"

# Through a shell, because a direct child would inherit this process's own peak memory.
_SHELL = ("sh", "-c", '"$@"; exit', "sh")


class Cost(NamedTuple):
    seconds: float
    peak_megabytes: float


def cost_of(*arguments: str | Path) -> Cost:
    started = time.perf_counter()
    child = subprocess.Popen([*_SHELL, sys.executable, "-m", "causal_etl", *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, child.args)
    return Cost(time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
