import os
import subprocess
import sys
import time

import psutil

from causal_etl.airflow.local import processes


def is_gone(pid):
    for _ in range(200):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.05)
    return False


def test_a_child_that_ignores_sigterm_is_killed_with_its_children(tmp_path, monkeypatch):
    monkeypatch.setattr(processes, "GRACE_SECONDS", 0.2)
    log = tmp_path / "child.log"
    with processes.child(["sh", "-c", "trap '' TERM; sleep 600 & echo $!; wait"], os.environ, log) as process:
        while not log.read_text():
            time.sleep(0.05)
    assert is_gone(process.pid)
    assert is_gone(int(log.read_text()))


def test_a_child_does_not_outlive_a_parent_that_is_killed_outright(tmp_path):
    parent = """
import os, pathlib, sys, time
from causal_etl.airflow.local.processes import child
with child(["sh", "-c", "trap '' TERM; sleep 600"], os.environ, pathlib.Path(sys.argv[1])) as process:
    time.sleep(0.2)
    print(process.pid, flush=True)
    os.kill(os.getpid(), 9)
"""
    result = subprocess.run([sys.executable, "-c", parent, tmp_path / "child.log"], capture_output=True)
    assert is_gone(int(result.stdout))
