"""Checks that CUDA and the CPU give the same rows, and times both models beside the baseline. It needs no network."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.articles import baseline_rate, count_words, news, saved, written
from benchmarks.commands import INPUTS, cost_of
from benchmarks.figures import Figure
from causal_models.devices import gpu_fault, usable_gpu
from causal_models.folder import SHIPPED

_LEAST_AGREEMENT = 90  # percent; int8 and half precision round differently, which moves the rows near a threshold
_COMPARED = {"fast": 100, "ensemble": 8}  # articles, as many as a CPU reads in about a minute
_TIMED = {"fast": 2000, "ensemble": 600}
_TYPICAL_WORDS = 550


def measure() -> Iterator[Figure]:
    if not usable_gpu():
        sys.exit(f"No usable GPU: {gpu_fault() or 'there is no NVIDIA driver, or no torch extra'}.")
    os.environ["HF_HUB_OFFLINE"] = "1"
    articles = news() if INPUTS.is_dir() else written()
    baseline = baseline_rate(articles[:500])
    yield Figure(f"baseline on {usable_gpu()}, models already loaded", baseline, "words/s")
    with TemporaryDirectory() as folder:
        for model in SHIPPED:
            if model == "ensemble" and not _has_encoders():
                print("The ensemble is left out: run it once with a network, to fetch its encoders.", file=sys.stderr)
                continue
            same = agreement(model, saved(articles[: _COMPARED[model]], Path(folder)))
            yield Figure(f"{model}, rows that CUDA and the CPU both give", same, "%")
            if same < _LEAST_AGREEMENT:
                sys.exit(f"CUDA and the CPU disagree on {model}.")
            yield from _timed(model, articles[: _TIMED[model]], baseline, Path(folder))


def agreement(model: str, path: Path) -> float:
    gpu, cpu = _rows(model, path, {}), _rows(model, path, {"CUDA_VISIBLE_DEVICES": ""})
    return 200 * len(gpu & cpu) / (len(gpu) + len(cpu))


def _rows(model: str, path: Path, environment: Mapping[str, str]) -> set[tuple[object, ...]]:
    command = [sys.executable, "-m", "causal_etl", "extract", str(path), "--format", "jsonl", "--model", model]
    rows = map(json.loads, subprocess.check_output(command, env={**os.environ, **environment}).splitlines())
    return {(row["document"], row["cause"], row["effect"]) for row in rows}


def _timed(model: str, texts: Sequence[str], baseline: float, folder: Path) -> Iterator[Figure]:
    rate = count_words(texts) / cost_of("extract", saved(texts, folder), "--format", "jsonl", "--model", model).seconds
    what = f"`extract`, {model}, {len(texts):,} articles"
    yield Figure(what, rate, "words/s")
    yield Figure(what, rate / baseline, "times the baseline")
    yield Figure(f"{model}, a million articles in one process", 1e6 * _TYPICAL_WORDS / rate / 60, "minutes")


def _has_encoders() -> bool:
    from causal_models.folder import locate
    from causal_models.nn.encoders import is_cached

    return all(map(is_cached, locate("ensemble").manifest.networks.values()))
