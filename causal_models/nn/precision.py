"""Which device a network runs on, and in how many bits."""

from contextlib import AbstractContextManager

import torch
from torch import nn

from causal_models.devices import usable_gpu

# It plans anew for each shape of input, and nearly every batch has its own.
torch.backends.cuda.enable_cudnn_sdp(False)


def best_device() -> torch.device:
    return torch.device("cuda" if usable_gpu() else "cpu")


def half_precision(device: torch.device, *, training: bool) -> torch.dtype | None:
    """Native bfloat16 makes matrix products three times as fast. Gradients would underflow in float16."""
    if device.type != "cuda":
        return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else None
    if torch.cuda.is_bf16_supported(including_emulation=False):
        return torch.bfloat16
    return None if training else torch.float16


def mixed_precision(device: torch.device) -> AbstractContextManager[object]:
    dtype = half_precision(device, training=torch.is_grad_enabled())
    return torch.autocast(device.type, dtype, enabled=dtype is not None)


def halve_frozen_layers(encoder: nn.Module, *, training: bool) -> None:
    """Otherwise autocast converts the frozen weights again at every step."""
    for layer in encoder.modules():
        if isinstance(layer, nn.Linear) and not layer.weight.requires_grad:
            layer.to(dtype=half_precision(layer.weight.device, training=training))
