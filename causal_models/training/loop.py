"""The one training loop. It saves as it goes, and a second call carries on where the first stopped."""

import logging
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

Step = TypeVar("Step")

_SECONDS_BETWEEN_SAVES = 120
_WARM_UP = 0.06

logger = logging.getLogger(__name__)


def fit(
    model: nn.Module,
    epochs: Sequence[Sequence[Step]],
    loss_of: Callable[[Step], Tensor],
    *,
    learning_rate: float,
    head_learning_rate: float,
    checkpoint: Path,
    score: Callable[[], float] | None = None,
) -> None:
    """With `score`, training stops at the first epoch that is no better, and the best epoch's weights are kept."""
    weights = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    optimizer = _optimizer(weights, learning_rate, head_learning_rate)
    rates = [group["lr"] for group in optimizer.param_groups]
    steps = [(step, index == len(epoch) - 1) for epoch in epochs for index, step in enumerate(epoch)]
    done, best = _restore(checkpoint, weights, optimizer)
    saved_at, losses = time.monotonic(), []
    while done < len(steps):
        step, ends_epoch = steps[done]
        torch.manual_seed(done)  # dropout repeats itself after a resume
        for group, peak in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = peak * min((done + 1) / (_WARM_UP * len(steps)), 1 - done / len(steps))
        model.train()
        loss = loss_of(step)
        loss.backward()
        nn.utils.clip_grad_norm_(weights.values(), 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        done += 1
        losses.append(loss.item())
        if score and ends_epoch:
            model.eval()
            current = score()
            logger.info("%s: step %d scores %.4f", checkpoint.stem, done, current)
            if not best or current > best["score"]:
                best = {"score": torch.tensor(current)} | {name: w.detach().clone() for name, w in weights.items()}
            else:
                done = len(steps)
        if done == len(steps) or time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
            _save(checkpoint, done, weights, optimizer, best)
            logger.info("%s: step %d of %d, loss %.3f", checkpoint.stem, done, len(steps), sum(losses) / len(losses))
            saved_at, losses = time.monotonic(), []
    model.load_state_dict(best, strict=False)
    model.eval()


def _optimizer(
    weights: Mapping[str, nn.Parameter], learning_rate: float, head_learning_rate: float
) -> torch.optim.Optimizer:
    groups = [
        {"params": [weight for name, weight in weights.items() if name.startswith("encoder.") == inside], "lr": peak}
        for inside, peak in ((True, learning_rate), (False, head_learning_rate))
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)


def _save(
    path: Path, done: int, weights: Mapping[str, Tensor], optimizer: torch.optim.Optimizer, best: Mapping[str, Tensor]
) -> None:
    tensors = {f"weight/{name}": weight.detach() for name, weight in weights.items()}
    tensors |= {f"best/{name}": weight for name, weight in best.items()}
    for index, state in optimizer.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": value for name, value in state.items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".part")
    save_file(tensors | {"progress/done": torch.tensor(done)}, partial)
    partial.replace(path)


def _restore(
    path: Path, weights: Mapping[str, Tensor], optimizer: torch.optim.Optimizer
) -> tuple[int, dict[str, Tensor]]:
    if not path.exists():
        return 0, {}
    groups: dict[str, dict[str, Any]] = {}
    for key, tensor in load_file(path).items():
        group, _, name = key.partition("/")
        groups.setdefault(group, {})[name] = tensor
    for name, weight in weights.items():
        weight.data.copy_(groups["weight"][name])
    state = {int(index): values for index, values in groups.items() if index.isdigit()}
    optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
    return int(groups["progress"]["done"]), groups.get("best", {})
