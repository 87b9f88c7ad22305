"""Text in, causes and effects out: `causal_models.load("fast").extract(texts)`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from causal_models.errors import ModelError
from causal_models.folder import ModelFolder, locate
from causal_models.relations import Candidate, Relation

if TYPE_CHECKING:
    from causal_models.inference.model import Model

__all__ = ["Candidate", "ModelError", "ModelFolder", "Relation", "load", "locate"]

# Both libraries report on their use unless told otherwise before they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")


def load(model: str | Path = "fast", *, threads: int | None = None) -> "Model":
    """A shipped model by name, or a model folder. It uses CUDA when it is there, else `threads` cores (all)."""
    from causal_models.loading import open_model  # NumPy and the runtimes are slow to import

    return open_model(locate(model), threads=threads)
