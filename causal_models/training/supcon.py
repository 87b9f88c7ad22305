"""Supervised contrastive pre-training, as in Patel 2023."""

import random
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from causal_models.nn.network import Batch, Network, by_token_budget
from causal_models.nn.precision import mixed_precision
from causal_models.nn.targets import Targets

_TOKENS_AT_ONCE = 448


def supcon_loss(embeddings: Tensor, labels: Tensor, temperature: float) -> Tensor:
    """The mean over records of minus their mean log-probability of picking a same-label record."""
    unit = functional.normalize(embeddings.float(), dim=-1)
    itself = torch.eye(len(unit), dtype=torch.bool, device=unit.device)
    log_probability = (unit @ unit.T / temperature).masked_fill(itself, -torch.inf).log_softmax(-1)
    alike = (labels[:, None] == labels[None, :]) & ~itself
    return -(log_probability.masked_fill(~alike, 0).sum(-1) / alike.sum(-1).clamp(min=1)).mean()


def with_partners(records: Sequence[int], labels: Sequence[Hashable], rng: random.Random) -> list[int]:
    """The records, then for each a same-label record from a second copy of the data (it may be the record itself)."""
    by_label = defaultdict(list)
    for index, label in enumerate(labels):
        by_label[label].append(index)
    return [*records, *(rng.choice(by_label[labels[record]]) for record in records)]


def _label(target: Targets) -> tuple[int, bool]:
    scheme = int(np.flatnonzero(~np.isnan(target.classes))[0])
    return scheme, bool(target.classes[scheme] > 0.5)


def paired_batches(targets: Sequence[Targets], size: int, rng: random.Random) -> Iterator[list[int]]:
    """Each batch keeps to one scheme, since the schemes disagree on what is causal."""
    labels = [_label(target) for target in targets]
    for scheme in sorted({scheme for scheme, _ in labels}):
        records = [index for index, label in enumerate(labels) if label[0] == scheme]
        rng.shuffle(records)
        for start in range(0, len(records), size // 2):
            yield with_partners(records[start : start + size // 2], labels, rng)


def contrastive_loss(network: Network, batch: Batch, targets: Sequence[Targets], *, temperature: float) -> Tensor:
    # Random partners differ in length, so encoding like with like saves most of the padding.
    lengths = batch.token_mask.sum(1).tolist()
    order, embeddings = [], []
    with mixed_precision(network.device):
        for rows in by_token_budget(lengths, _TOKENS_AT_ONCE):
            tokens = (tensor[rows, : lengths[rows[-1]]] for tensor in batch[:2])
            embeddings.append(network(Batch(*tokens, *(tensor[rows] for tensor in batch[2:]))).pooled)
            order += rows
    labels = torch.tensor([_label(targets[row])[1] for row in order], device=network.device)
    return supcon_loss(torch.cat(embeddings), labels, temperature)
