"""The loss of a batch, over whichever heads its targets speak of."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from causal_models.inference.encoding import sentence_count
from causal_models.nn.network import Batch, Network
from causal_models.nn.operations import binary_loss
from causal_models.nn.precision import mixed_precision
from causal_models.nn.targets import Targets


def task_loss(network: Network, batch: Batch, targets: Sequence[Targets]) -> Tensor:
    """Summed over the batch, so that a passage weighs the same in a batch of long ones as of short ones."""
    with mixed_precision(network.device):
        features = network(batch)
    classes = torch.from_numpy(np.stack([target.classes for target in targets])).to(network.device)
    known = ~classes.isnan()
    loss = binary_loss(network.classifier(features.pooled)[known], classes[known]).sum()
    if features.gate is not None:
        loss = loss + binary_loss(features.gate[known], classes[known]).sum()
    if not network.architecture.tagger:
        return loss
    if stated := {row: target.stated for row, target in enumerate(targets) if target.stated}:
        rows = list(stated)
        output = network.stated(features.words[rows], batch.word_mask[rows])
        loss = loss + network.stated.loss(output, list(stated.values()))
    if quantified := {row: target.quantified for row, target in enumerate(targets) if target.quantified}:
        rows = list(quantified)
        counts = torch.tensor([sentence_count(targets[row].text) for row in rows], device=network.device)
        output = network.quantified(features.words[rows], batch.word_mask[rows], counts)
        loss = loss + network.quantified.loss(output, list(quantified.values()))
    return loss
