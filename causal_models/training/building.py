"""Follows a recipe from its first weights to a finished model folder."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import torch

from causal_models.checksums import sha256
from causal_models.data.datasets import DATASETS, data_checksums
from causal_models.data.fincausal import leaks_dev
from causal_models.data.stated import read_labelled
from causal_models.decisions import Decisions
from causal_models.evaluation.cached_scorer import cached
from causal_models.evaluation.reports import TASKS
from causal_models.folder import ModelFolder, locate, seal
from causal_models.inference.model import Model
from causal_models.loading import open_model
from causal_models.nn.network import Network
from causal_models.nn.pruning import pruned
from causal_models.nn.smoothing import smooth
from causal_models.nn.storage import merge_adapters, open_network, save_networks
from causal_models.nn.targets import Targets
from causal_models.nn.torch_scorer import TorchScorer
from causal_models.training.phases import Phase
from causal_models.training.pseudo_labels import pseudo_labels, sentences_to_teach
from causal_models.training.recipes import OWN_SHARE, TEACHERS_SHARE, NetworkRecipe, Recipe
from causal_models.training.runs import PSEUDO_LABELS, TrainingRun
from causal_models.training.tuning import choose_decisions

_OWN = "own"
_TEXTS_TO_SMOOTH_ON = 200


def build(
    name: str,
    recipe: Recipe,
    output: Path,
    checkpoints: Path,
    *,
    labels: Sequence[Path] = (),
    teacher: Model | None = None,
    unlabelled: Sequence[str] = (),
) -> ModelFolder:
    """The user's `labels` join each phase that learns stated causes, and a `teacher` joins each network's last."""
    own = [example for path in labels for example in read_labelled(path) if not leaks_dev(example.text)]

    def teach(student: Network) -> Iterator[Targets]:
        if teacher:
            texts = sentences_to_teach(unlabelled, TorchScorer(student))
            yield from pseudo_labels(teacher, texts, student.architecture.labels, checkpoints / PSEUDO_LABELS)

    run, networks = TrainingRun(checkpoints, {**DATASETS, _OWN: lambda: own}, teach), {}
    for member, steps in recipe.networks.items():
        phases = [phase.adding(_OWN, OWN_SHARE) if own and "stated" in phase.mix else phase for phase in steps.phases]
        if teacher:
            phases[-1] = phases[-1].adding(PSEUDO_LABELS, TEACHERS_SHARE)
        networks[member] = run.train(member, first_weights(steps), phases)
        if steps.architecture.gate_layer:
            texts = _texts(steps.phases[-1])
            smooth(networks[member], texts[:: 1 + len(texts) // _TEXTS_TO_SMOOTH_ON])
    folder = save_networks(output, name, networks)
    record = {
        member: {"phases": run.plans[member], "cut": steps.cut and asdict(steps.cut)}
        for member, steps in recipe.networks.items()
    }
    data = data_checksums() | {f"{_OWN}/{number}-{path.name}": sha256(path) for number, path in enumerate(labels)}
    made = replace(folder.manifest, recipe=record | ({"teacher": teacher.version} if teacher else {}), data=data)
    return finish(replace(folder, manifest=made), recipe)


def first_weights(recipe: NetworkRecipe) -> Network:
    torch.manual_seed(0)
    if not recipe.cut:
        return Network.from_base(recipe.architecture)
    source = merge_adapters(open_network(locate("ensemble"), recipe.cut.member))
    texts = _texts(recipe.phases[0])
    return pruned(source, recipe.architecture, layers=recipe.cut.layers, tokens=recipe.cut.tokens, texts=texts)


def _texts(phase: Phase) -> list[str]:
    return [example.text for dataset in phase.mix for example in DATASETS[dataset]()]


def finish(folder: ModelFolder, recipe: Recipe) -> ModelFolder:
    """Chooses the saved model's decisions, scores it, and records both."""
    model = cached(open_model(folder))
    decisions = choose_decisions(model) if recipe.rules is None else Decisions(rules=list(recipe.rules))
    metrics = {task: TASKS[task](replace(model, decisions=decisions)) for task in recipe.tasks}
    return seal(folder.path, replace(folder.manifest, decisions=decisions, metrics=metrics))
