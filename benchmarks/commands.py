"""Timing a whole `causal-etl` command, start-up included."""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

INPUTS = Path(__file__).resolve().parents[2] / "shared" / "inputs"

# A child's peak memory starts at its parent's, so a small process stands between the benchmark and the command.
_MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - started, peak / (2**20 if sys.platform == "darwin" else 2**10))
"""


class Cost(NamedTuple):
    seconds: float
    peak_megabytes: float


def cost_of(*arguments: str | Path) -> Cost:
    output = subprocess.check_output([sys.executable, "-c", _MEASURE, sys.executable, "-m", "causal_etl", *arguments])
    return Cost(*map(float, output.split()))
