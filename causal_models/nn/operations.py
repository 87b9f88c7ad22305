"""Tensor operations that the heads share."""

from torch import Tensor
from torch.nn import functional

MASKED = -1e4


def mean_pool(states: Tensor, mask: Tensor) -> Tensor:
    weights = mask.unsqueeze(-1).float()
    return (states * weights).sum(1) / weights.sum(1)


def binary_loss(logits: Tensor, probabilities: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, probabilities, reduction="none")


def categorical_loss(logits: Tensor, probabilities: Tensor) -> Tensor:
    return -(logits.log_softmax(-1) * probabilities).sum(-1)
