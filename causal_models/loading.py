"""A model folder becomes a model, on the runtime that suits the folder and the machine."""

import logging
import os

from causal_models.devices import require_torch, usable_gpu
from causal_models.folder import ModelFolder
from causal_models.inference.model import Model
from causal_models.inference.scorer import Scorer

logger = logging.getLogger(__name__)


def open_model(folder: ModelFolder, *, threads: int | None = None) -> Model:
    return Model(folder, _scorer(folder, threads), folder.manifest.decisions)


def _scorer(folder: ModelFolder, threads: int | None) -> Scorer:
    gpu = usable_gpu()
    logger.info("%s runs on %s", folder.version, gpu or "the CPU")
    if folder.manifest.runtime == "onnx" and not gpu:
        from causal_models.inference.onnx_scorer import OnnxScorer

        return OnnxScorer(folder.path, threads or _usable_cores())
    require_torch(f"The model '{folder.name}'")
    from causal_models.nn.storage import open_vote

    return open_vote(folder, threads)


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
