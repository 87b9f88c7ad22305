"""A training run: networks trained in a folder of checkpoints, then made into a model."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import numpy as np
import torch

from causal_models.checksums import sha256
from causal_models.data.corpora import PINNED
from causal_models.data.datasets import DATASETS, cnc_examples
from causal_models.data.examples import Example
from causal_models.data.fincausal import leaks_dev
from causal_models.data.stated import REAL_LABELS, WRITTEN_LABELS, read_labelled
from causal_models.errors import ModelError
from causal_models.evaluation.binary import MEASURES, outcomes
from causal_models.evaluation.remembering import Remembering
from causal_models.evaluation.reports import TASKS
from causal_models.folder import ModelFolder, seal
from causal_models.inference.model import Model
from causal_models.inference.scores import SCHEMES
from causal_models.nn.network import Network, best_device
from causal_models.nn.torch_scorer import TorchScorer
from causal_models.training.distilling import sentences_to_teach, taught
from causal_models.training.phases import Phase, Share, run_phase
from causal_models.training.recipes import NETWORKS, NetworkRecipe
from causal_models.training.targets import Targets, from_labels
from causal_models.training.tuning import choose_decisions

_OWN_SHARE = Share(3, 3)  # users' labels are few, and are the ones that they care about


@dataclass
class Run:
    """Calling a method again with the same `checkpoints` carries on where it stopped."""

    checkpoints: Path
    labels: Sequence[Path] = ()  # the user's own labelled files: the data set "own"
    datasets: Mapping[str, Callable[[], list[Example]]] = field(default_factory=lambda: DATASETS)
    _targets: dict[str, list[Targets]] = field(default_factory=dict, init=False)
    _trained: dict[str, dict[str, object]] = field(default_factory=dict, init=False)

    def network(self, name: str, recipes: Mapping[str, NetworkRecipe] = NETWORKS) -> Network:
        """One of the named recipes, from its base encoder."""
        torch.manual_seed(0)
        recipe = recipes[name]
        return self.train(name, Network.from_base(recipe.architecture), recipe.phases)

    def train(self, name: str, network: Network, phases: Sequence[Phase]) -> Network:
        """Trains `network` further, in place."""
        phases = [self._with_own_labels(phase) for phase in phases]
        self._trained[name] = {"phases": list(map(asdict, phases)), "labels": self._label_hashes()}
        self._trained[name] |= self._trained.get("taught", {})
        self._claim(name)
        network.to(best_device())
        for number, phase in enumerate(phases):
            checkpoint = self.checkpoints / name / f"phase-{number}.safetensors"
            run_phase(network, phase, self._data, checkpoint=checkpoint, score=lambda: _fold_f1(network))
        return network

    def teach(self, teacher: Model, student: Network, documents: Sequence[str] = ()) -> None:
        """Makes the data set "taught": the teacher's reading of sentences that might hold a cause."""
        digest = hashlib.sha256(json.dumps(list(documents)).encode()).hexdigest()
        self._trained["taught"] = {"teacher": teacher.folder.version, "unlabelled": digest}
        self._claim("taught")
        chosen = self.checkpoints / "taught" / "sentences.json"
        if not chosen.exists():
            chosen.write_text(json.dumps(sentences_to_teach(documents, TorchScorer(student))))
        self._targets["taught"] = list(taught(teacher.scorer, json.loads(chosen.read_text()), chosen.parent))

    def finish(self, folder: ModelFolder, *, tune: bool = True, tasks: Sequence[str] = tuple(TASKS)) -> ModelFolder:
        """Chooses the saved model's decisions, scores it, and records both with how it was made."""
        model = Model.open(folder)
        model = replace(model, scorer=Remembering(model.scorer))
        if tune:
            model = replace(model, decisions=choose_decisions(model))
        metrics = {task: TASKS[task](model) for task in tasks}
        record = replace(folder.manifest, decisions=model.decisions, recipe=self._trained, metrics=metrics)
        return seal(folder.path, replace(record, data={name: pin["sha256"] for name, pin in PINNED.items()}))

    def _with_own_labels(self, phase: Phase) -> Phase:
        if not self.labels or "stated" not in phase.mix:
            return phase
        return replace(phase, mix={"own": _OWN_SHARE, **phase.mix})

    def _data(self, name: str) -> list[Targets]:
        if name not in self._targets:
            self._targets[name] = list(map(from_labels, self._own() if name == "own" else self.datasets[name]()))
        return self._targets[name]

    def _own(self) -> list[Example]:
        return [example for path in self.labels for example in read_labelled(path) if not leaks_dev(example.text)]

    def _label_hashes(self) -> dict[str, str]:
        labelled = {path.name: sha256(path) for path in (REAL_LABELS, WRITTEN_LABELS)}
        own = {f"own/{number}-{path.name}": sha256(path) for number, path in enumerate(self.labels)}
        return labelled | own

    def _claim(self, name: str) -> None:
        """A checkpoint counts steps, so it means nothing under another recipe or other data."""
        plan = json.dumps(self._trained[name])
        path = self.checkpoints / name / "plan.json"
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
