"""The recipes of `causal-etl train`: which networks make up a model, and in what order they are trained."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from causal_models.folder import ModelFolder
from causal_models.inference.model import Model
from causal_models.nn.network import Network
from causal_models.nn.storage import save_networks
from causal_models.training.recipes import DISTILLING, FINISHING, NETWORKS, patel_ablation
from causal_models.training.runs import Run

ENSEMBLE = ("classifier", "roberta", "albert", "modernbert")
DAVLETOV = ("davletov-albert", "davletov-albert-counting", "davletov-xlnet")


def train_ensemble(run: Run, output: Path) -> ModelFolder:
    return run.finish(save_networks(output, "ensemble", {name: run.network(name) for name in ENSEMBLE}))


def train_fast(run: Run, output: Path, teacher: Model | None = None, unlabelled: Sequence[str] = ()) -> ModelFolder:
    return finish_fast(run, run.network("small"), output, teacher, unlabelled)


def finish_fast(
    run: Run, student: Network, output: Path, teacher: Model | None, unlabelled: Sequence[str]
) -> ModelFolder:
    before = [weight.detach().clone() for weight in student.parameters()]
    if teacher:
        run.teach(teacher, student, unlabelled)
        run.train("distilled", student, [DISTILLING])
    else:
        run.train("finished", student, [FINISHING])
    # The mean of the weights before and after the last phase scores better on dev than either.
    for weight, earlier in zip(student.parameters(), before, strict=True):
        weight.data.lerp_(earlier, 0.5)
    return run.finish(save_networks(output, "fast", {"small": student}))


def train_patel(run: Run, output: Path, recipe: str, supcon_epochs: int | None = None) -> ModelFolder:
    network = run.network(recipe, patel_ablation(supcon_epochs) if supcon_epochs else NETWORKS)
    return run.finish(save_networks(output, recipe, {recipe: network}), tune=False, tasks=["cnc"])


def train_davletov(run: Run, output: Path) -> ModelFolder:
    folder = save_networks(output, "davletov", {name: run.network(name) for name in DAVLETOV})
    manifest = replace(folder.manifest, decisions=replace(folder.manifest.decisions, rules=[1, 2, 4]))
    return run.finish(replace(folder, manifest=manifest), tune=False, tasks=["fincausal-task2"])
