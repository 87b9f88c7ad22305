"""The loss of a batch, over whichever heads its targets speak of."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from causal_models.inference.encoding import sentence_count
from causal_models.inference.scores import (
    ATTRIBUTE_COLUMNS,
    CHOICES,
    Floats,
    QuantifiedScores,
    StatedScores,
)
from causal_models.nn.network import Batch, Network, mixed_precision
from causal_models.training.targets import LIKELY, Targets

_ANCHOR_WEIGHT = 1.5
_POINTER_WEIGHT = 0.35
_ATTRIBUTE_WEIGHT = 0.9
_QUANTIFIED_SPAN_WEIGHT = 2.0


def task_loss(network: Network, batch: Batch, targets: Sequence[Targets]) -> Tensor:
    """Summed over the batch, so that a passage weighs the same in a batch of long ones as of short ones."""
    with mixed_precision(network.device):
        features = network(batch)
    words = features.words
    classes = torch.from_numpy(np.stack([target.classes for target in targets])).to(network.device)
    known = ~classes.isnan()
    loss = _binary(network.classifier(features.pooled)[known], classes[known])
    if features.gate_pooled is not None:
        loss = loss + _binary(network.gate(features.gate_pooled)[known], classes[known])
    if not network.architecture.tagger:
        return loss
    if stated := {row: target.stated for row, target in enumerate(targets) if target.stated}:
        rows = list(stated)
        for *scores, wanted in zip(*network.stated(words[rows], batch.word_mask[rows]), stated.values(), strict=True):
            loss = loss + _stated_loss(StatedScores(*scores), wanted)
    if quantified := {row: target.quantified for row, target in enumerate(targets) if target.quantified}:
        rows = list(quantified)
        counts = [sentence_count(targets[row].text) for row in rows]
        output = network.quantified(words[rows], batch.word_mask[rows], torch.tensor(counts, device=network.device))
        for *scores, tagged in zip(*output, quantified.values(), strict=True):
            loss = loss + _quantified_loss(QuantifiedScores(*scores), tagged)
    return loss


def _stated_loss(scores: StatedScores[Tensor], targets: StatedScores[Floats]) -> Tensor:
    anchors, pointers, attributes = (torch.as_tensor(array).to(scores.anchors) for array in targets)
    length = len(anchors)
    loss = _ANCHOR_WEIGHT * _binary(scores.anchors[:length], anchors)
    rows = (anchors > LIKELY).nonzero()[:, 0]
    if not len(rows):
        return loss
    logits, drivers = scores.attributes[rows], ATTRIBUTE_COLUMNS["drivers"]
    wrong = functional.binary_cross_entropy_with_logits(logits[:, drivers], attributes[:, drivers], reduction="none")
    wrong = wrong.sum(-1) * attributes[:, drivers].any(-1)
    for name in CHOICES:
        wrong = wrong + _categorical(logits[:, ATTRIBUTE_COLUMNS[name]], attributes[:, ATTRIBUTE_COLUMNS[name]])
    misplaced = _categorical(scores.pointers[rows, :, :length], pointers).sum(-1)
    return loss + anchors[rows] @ (_POINTER_WEIGHT * misplaced + _ATTRIBUTE_WEIGHT * wrong)


def _quantified_loss(scores: QuantifiedScores[Tensor], targets: QuantifiedScores[Floats]) -> Tensor:
    present, tags, bounds = (torch.as_tensor(array).to(scores.present) for array in targets)
    length = tags.shape[1]
    mistagged = _categorical(scores.tags[:, :length], tags).mean(-1)
    misplaced = _categorical(scores.bounds[:, :, :length], bounds).mean(-1)
    return _binary(scores.present, present) + _QUANTIFIED_SPAN_WEIGHT * present @ (2 * mistagged + misplaced)


def _binary(logits: Tensor, probabilities: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, probabilities, reduction="sum")


def _categorical(logits: Tensor, probabilities: Tensor) -> Tensor:
    return -(logits.log_softmax(-1) * probabilities).sum(-1)
