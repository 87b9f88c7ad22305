"""What this machine can run a model on."""

import importlib.util
import shutil
import warnings
from functools import cache

from causal_models.errors import ModelError


def has_torch() -> bool:
    return all(importlib.util.find_spec(name) for name in ("torch", "transformers", "peft", "onnx"))


def require_torch(purpose: str) -> None:
    if not has_torch():
        raise ModelError(
            f"{purpose} needs the torch extra. In the checkout: `uv sync --extra torch` or `pip install '.[torch]'`."
        )


def has_card() -> bool:
    return bool(shutil.which("nvidia-smi"))


def may_have_gpu() -> bool:
    """Asked first, which spares CPU workers the import of torch."""
    return has_card() and has_torch()


@cache
def gpu_fault() -> str | None:
    """Why torch cannot use the NVIDIA card that is here. A card too old for it shows only when it is given work."""
    if not may_have_gpu():
        return None
    import torch

    with warnings.catch_warnings(record=True) as caught:
        try:
            torch.ones(1, device="cuda").sum().item()
        except (RuntimeError, AssertionError) as error:
            return " ".join(str(caught[0].message if caught else error).split())
    return None


def usable_gpu() -> str | None:
    """The name of the card that models run on."""
    if not may_have_gpu() or gpu_fault():
        return None
    import torch

    return torch.cuda.get_device_name()
