"""One phase of training a network: which data, how much of it each epoch, and which loss."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from peft.helpers import disable_input_dtype_casting
from torch import Tensor

from causal_models.inference.encoding import Encoded, encode
from causal_models.nn.loss import task_loss
from causal_models.nn.network import Network, by_token_budget
from causal_models.nn.precision import halve_frozen_layers
from causal_models.nn.targets import Targets
from causal_models.training.loop import fit
from causal_models.training.supcon import contrastive_loss, paired_batches

_TYPICAL_TOKENS = 32  # in a sentence; batches of longer passages hold fewer


class Share(NamedTuple):
    """How many times an epoch sees each positive and each negative of a set: 0.1 is a fresh tenth each epoch."""

    positives: float
    negatives: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Phase:
    mix: Mapping[str, Share]
    epochs: int
    learning_rate: float
    head_learning_rate: float = 1e-3
    batch_size: int = 16
    supcon_temperature: float | None = None  # makes the phase contrastive
    frozen_encoder: bool = False
    stop_early: bool = False

    def adding(self, dataset: str, share: Share) -> "Phase":
        return replace(self, mix={**self.mix, dataset: share})


def run_phase(
    network: Network,
    phase: Phase,
    data: Mapping[str, Sequence[Targets]],
    *,
    checkpoint: Path,
    score: Callable[[], float],
) -> None:
    @cache
    def encoded(text: str) -> Encoded:
        return encode(network.tokenizer, text)

    def batches(targets: list[Targets]) -> list[list[Targets]]:
        if phase.supcon_temperature:
            rows = list(paired_batches(targets, phase.batch_size, rng))
        else:
            lengths = [len(encoded(target.text).ids) + rng.random() * 3 for target in targets]
            rows = list(by_token_budget(lengths, phase.batch_size * _TYPICAL_TOKENS))
        rng.shuffle(rows)
        return [[targets[row] for row in batch] for batch in rows]

    def loss_of(targets: list[Targets]) -> Tensor:
        batch = network.collate([encoded(target.text) for target in targets])
        if phase.supcon_temperature:
            return contrastive_loss(network, batch, targets, temperature=phase.supcon_temperature)
        return task_loss(network, batch, targets) / phase.batch_size

    rng = random.Random(checkpoint.stem)
    sets = [(data[name], share) for name, share in phase.mix.items()]
    epochs = [batches(targets) for targets in _draw_epochs(sets, phase.epochs, rng)]
    if phase.frozen_encoder:
        network.encoder.requires_grad_(False)
    train = partial(
        fit, learning_rate=phase.learning_rate, head_learning_rate=phase.head_learning_rate, checkpoint=checkpoint
    )
    with _quick_steps(network):
        train(network, epochs, loss_of, score=score if phase.stop_early else None)


@contextmanager
def _quick_steps(network: Network) -> Iterator[None]:
    """Spares each step its casts, and a CPU the fused attention, whose backward pass is slow on short sentences."""
    halve_frozen_layers(network.encoder, training=True)
    usual = network.config._attn_implementation
    if network.device.type == "cpu":
        network.config._attn_implementation = "eager"
    with disable_input_dtype_casting(network):
        yield
    network.config._attn_implementation = usual


def _draw_epochs(
    sets: Sequence[tuple[Sequence[Targets], Share]], count: int, rng: random.Random
) -> list[list[Targets]]:
    """Walks round each shuffled set, so that no example comes twice before all have come once."""
    epochs: list[list[Targets]] = [[] for _ in range(count)]
    for targets, share in sets:
        for positive, times in ((True, share.positives), (False, share.negatives)):
            pool = [target for target in targets if target.is_positive == positive]
            rng.shuffle(pool)
            size = round(times * len(pool))
            for number, epoch in enumerate(epochs):
                epoch += [pool[index % len(pool)] for index in range(number * size, (number + 1) * size)]
    return epochs
