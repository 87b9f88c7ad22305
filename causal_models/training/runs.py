"""A training run: networks taken through their phases, in a folder of checkpoints."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from causal_models.data.datasets import DATASETS, Datasets, cnc_examples
from causal_models.errors import ModelError
from causal_models.evaluation.binary import MEASURES, outcomes
from causal_models.inference.scores import SCHEMES
from causal_models.nn.network import Network
from causal_models.nn.precision import best_device
from causal_models.nn.targets import Targets, from_labels
from causal_models.nn.torch_scorer import TorchScorer
from causal_models.training.phases import Phase, run_phase

PSEUDO_LABELS = "pseudo_labels"  # the data set of a teacher's answers


@dataclass
class TrainingRun:
    """Training a network again with the same `checkpoints` carries on where it stopped."""

    checkpoints: Path
    datasets: Datasets = field(default_factory=lambda: DATASETS)
    pseudo_labels: Callable[[Network], Iterable[Targets]] = lambda student: ()
    plans: dict[str, list[dict[str, Any]]] = field(default_factory=dict, init=False)  # what each network went through

    def train(self, name: str, network: Network, phases: Sequence[Phase]) -> Network:
        """Trains `network` further, in place."""
        network.to(best_device())
        plans = self.plans[name] = []
        for number, phase in enumerate(phases):
            data = {dataset: self._targets(dataset, network) for dataset in phase.mix}
            plans.append(asdict(phase) | {"data": _digest(data)})
            checkpoint = self.checkpoints / name / f"phase-{number}.safetensors"
            _claim(checkpoint.with_suffix(".json"), json.dumps([asdict(network.architecture), plans]))
            run_phase(network, phase, data, checkpoint=checkpoint, score=lambda: _fold_f1(network))
        return network

    def _targets(self, dataset: str, network: Network) -> list[Targets]:
        if dataset == PSEUDO_LABELS:
            return list(self.pseudo_labels(network))
        return [from_labels(example, network.architecture.labels) for example in self.datasets[dataset]()]


def _digest(data: Mapping[str, Sequence[Targets]]) -> str:
    digest = hashlib.sha256()
    for targets in data.values():
        for target in targets:
            digest.update(target.text.encode())
            for array in (target.classes, *(target.stated or ()), *(target.quantified or ())):
                digest.update(array.tobytes())
    return digest.hexdigest()


def _claim(path: Path, plan: str) -> None:
    """A checkpoint counts steps, so it means nothing under another recipe or other data."""
    if path.exists() and path.read_text() != plan:
        raise ModelError(
            f"{path.parent} holds a run with another recipe or other data. Remove it, or pick another folder."
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(plan)


def _fold_f1(network: Network) -> float:
    """What early stopping watches: a fold of CNC's training data."""
    fold = cnc_examples("fold")
    logits = TorchScorer(network).classes([example.text for example in fold])[:, SCHEMES.index("cnc")]
    return MEASURES["f1"](*outcomes([example.classes["cnc"] for example in fold], np.greater(logits, 0)).sum(0))
