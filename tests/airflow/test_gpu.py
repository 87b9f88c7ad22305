"""What the pipeline does about a graphics card, on a machine where torch can use none."""

import os
import subprocess
import sys

import pytest

from causal_etl.errors import UserError
from causal_etl.pipeline.plan import batch_characters

CHECK = """
import sys, causal_models
from causal_etl.airflow import preflight

assert causal_models.load("fast").extract(["Sales fell 5% because demand weakened."])[0]
assert "causal_models.nn.torch_scorer" not in sys.modules
preflight.gpu()
"""


@pytest.fixture
def card(tmp_path, monkeypatch):
    """The driver's program is there, and no device is."""
    (tmp_path / "nvidia-smi").touch(mode=0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")


@pytest.mark.slow
def test_with_an_unusable_card_fast_stays_on_onnx_and_preflight_says_why(card):
    result = subprocess.run([sys.executable, "-c", CHECK], capture_output=True, text=True)
    complaint, _, cause = result.stderr.splitlines()[-1].partition("stays on the CPU: ")
    assert "UserError: This machine has an NVIDIA card" in complaint
    assert "NVIDIA" in cause or "CUDA" in cause


def test_batches_are_larger_beside_a_card(card, monkeypatch):
    assert batch_characters() == 30_000_000
    monkeypatch.setenv("PATH", "")
    assert batch_characters() == 2_000_000


@pytest.mark.parametrize(
    ("size", "characters"), [("cpu", 2_000_000), ("gpu", 30_000_000), ("gpu,debug", 30_000_000), ("500", 500)]
)
def test_the_setting_overrules_this_machine(card, monkeypatch, size, characters):
    monkeypatch.setenv("CAUSAL_ETL_BATCH_SIZE", size)
    assert batch_characters() == characters


@pytest.mark.parametrize("size", ["0", "30M", "-1"])
def test_another_size_is_refused(monkeypatch, size):
    monkeypatch.setenv("CAUSAL_ETL_BATCH_SIZE", size)
    with pytest.raises(UserError, match="CAUSAL_ETL_BATCH_SIZE"):
        batch_characters()
