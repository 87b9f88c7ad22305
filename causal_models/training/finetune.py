"""Trains a finished model's networks further, and makes a new model of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from torch import Tensor

from causal_models.data.examples import Example
from causal_models.evaluation.cached_scorer import cached
from causal_models.evaluation.count_blind import relation_report
from causal_models.evaluation.reports import pipeline_answers
from causal_models.folder import ModelFolder, seal
from causal_models.inference.rules import RULE_SETS
from causal_models.links import Link
from causal_models.loading import open_model
from causal_models.manifest import Manifest
from causal_models.nn.storage import open_network, save_networks
from causal_models.nn.targets import Targets
from causal_models.training.phases import Phase
from causal_models.training.runs import TrainingRun
from causal_models.training.syllabus import USERS, Step, Syllabus

Weights = dict[str, Tensor]

_WORTH_NEW_RULES = 2.0  # points of F1 and exact F1 together; less is noise on so few articles


def is_ensemble(manifest: Manifest) -> bool:
    return len(manifest.networks) > 1


def phase_for(syllabus: Syllabus, model: ModelFolder, step: Step) -> Phase:
    return (syllabus.ensemble if is_ensemble(model.manifest) else syllabus.fast)[step]


@dataclass(frozen=True, slots=True)
class Finetuning:
    """Learns from a syllabus's data, the users' labels and, when distilling, a teacher's answers."""

    checkpoints: Path
    syllabus: Syllabus
    users: list[Example]
    pseudo_labels: Iterable[Targets] = ()

    def take(self, step: Step, parent: ModelFolder, member: str, earlier: Weights) -> Weights:
        """The weights that differ from the parent's after this step, given those that differed before it."""
        phase = phase_for(self.syllabus, parent, step)
        network = open_network(parent, member)
        network.load_state_dict(earlier, strict=False)
        if step == "tag" and phase.frozen_encoder:
            # Only what the users' labels contradict need move, and then nothing else can get worse.
            network.requires_grad_(False)
            if _finds_every_span(parent, self.users):
                network.stated.parts.requires_grad_(True)
                network.stated.attributes.requires_grad_(True)
                # A sentence with no relation says nothing of attributes.
                phase = replace(phase, mix={name: share._replace(negatives=0) for name, share in phase.mix.items()})
            else:
                network.stated.requires_grad_(True)
        datasets = {**self.syllabus.datasets, USERS: lambda: self.users}
        TrainingRun(self.checkpoints, datasets, lambda _: self.pseudo_labels).train(member, network, [phase])
        return earlier | {name: w.detach().cpu() for name, w in network.named_parameters() if w.requires_grad}


def _finds_every_span(folder: ModelFolder, examples: Sequence[Example]) -> bool:
    def places(links: Iterable[Link]) -> set[tuple[object, ...]]:
        return {(*link.spans, link.signal) for link in links}

    found = open_model(folder).links("stated", [example.text for example in examples])
    return all(places(found[example.text]) == places(example.stated or ()) for example in examples)


def save_child(
    path: Path,
    parent: ModelFolder,
    changed: Mapping[str, Weights],
    *,
    phases: Mapping[Step, Phase],
    data: Mapping[str, str],
) -> ModelFolder:
    """It keeps its parent's thresholds, since choosing them again would mean looking at the promotion set."""
    networks = {member: open_network(parent, member) for member in parent.manifest.networks}
    for member, weights in changed.items():
        networks[member].load_state_dict(weights, strict=False)
    saved = save_networks(path, parent.name, networks).manifest
    recipe: dict[str, Any] = {"parent": parent.version, **{step: asdict(phase) for step, phase in phases.items()}}
    inherited = {**parent.manifest.data, **data}
    return seal(path, replace(saved, decisions=parent.manifest.decisions, recipe=recipe, data=inherited))


def pick_rules(folder: ModelFolder, articles: Sequence[Example]) -> ModelFolder:
    """The model with the best span rules for these articles, or with its own if no others are clearly better."""
    model = cached(open_model(folder))

    def merit(rules: list[int]) -> float:
        trial = replace(model, decisions=replace(model.decisions, rules=rules))
        report = relation_report(pipeline_answers(trial, "quantified", articles))
        return float(report["f1"] + report["exact_f1"]) + _WORTH_NEW_RULES * (rules == model.decisions.rules)

    decisions = replace(model.decisions, rules=max(map(list, RULE_SETS), key=merit))
    return seal(folder.path, replace(folder.manifest, decisions=decisions))
