"""The stages that make a candidate. Each takes what it needs from the registry and leaves its result there."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from safetensors.torch import load_file, save_file
from sqlalchemy import Engine

from causal_etl import settings
from causal_etl.errors import NonRetryableError
from causal_etl.models.registry import catalogue, store
from causal_etl.models.retraining import snapshots
from causal_etl.models.retraining.jobs import Job, Part
from causal_etl.models.retraining.planning import data_key
from causal_etl.storage import open_store
from causal_models import ModelError, ModelFolder, locate
from causal_models.loading import open_model
from causal_models.nn.targets import Targets
from causal_models.training import finetune
from causal_models.training.finetune import Finetuning, Weights
from causal_models.training.pseudo_labels import pseudo_classes, pseudo_labels
from causal_models.training.syllabus import Step, Syllabus

_STEPS: dict[Part, list[Step]] = {"classifier": ["supcon", "fine_tune"], "extractor": ["tag"]}
_WEIGHTS = "weights.safetensors"


@dataclass(frozen=True, slots=True)
class Trainer:
    engine: Engine
    job: Job
    syllabus: Syllabus

    def members(self) -> list[str]:
        """The parent's networks that this run trains."""
        networks = self.model(self.job.parent_version).manifest.networks
        if self.job.part == "classifier":
            return list(networks)[:1]
        return [member for member, shape in networks.items() if shape.tagger]

    def train(self, step: Step, member: str) -> None:
        steps = _STEPS[self.job.part]
        earlier = self._weights(steps[steps.index(step) - 1], member) if step != steps[0] else {}
        with self._workspace(f"{step}-{member}") as workspace:
            weights = self._finetuning(workspace).take(step, self.model(self.job.parent_version), member, earlier)
            save_file(weights, workspace / _WEIGHTS)
            open_store(f"{self.job.staging}/{step}-{member}").upload_all([workspace / _WEIGHTS])

    def assemble(self) -> None:
        """Put the trained networks and the parent's others together. New taggers also get their rules picked."""
        steps = _STEPS[self.job.part]
        changed = {member: self._weights(steps[-1], member) for member in self.members()}
        with self._child(self.model(self.job.parent_version), changed, steps) as child:
            if self.job.part == "extractor":
                child = finetune.pick_rules(child, self.syllabus.held_out().rules)
            self._stage(child, self.job.parent_version)

    def distil(self, student_version: str) -> None:
        """The student learns from the part of the teacher that was retrained."""
        student = self.model(student_version)
        (member,) = student.manifest.networks
        texts = self.syllabus.unlabelled(open_model(student).scorer)
        with self.candidate(self.job.parent_version) as folder, self._workspace("distil") as workspace:
            teacher = open_model(folder)
            if self.job.part == "classifier":
                answers = pseudo_classes(teacher, texts)
            else:
                answers = pseudo_labels(teacher, texts, student.manifest.labels, workspace / "pseudo_labels")
            weights = self._finetuning(workspace, answers).take("distil", student, member, {})
        with self._child(student, {member: weights}, ["distil"]) as child:
            self._stage(child, student_version)

    def model(self, version: str) -> ModelFolder:
        with self.engine.connect() as connection:
            registered = catalogue.find(connection, version)
        return store.open_model(registered)

    @contextmanager
    def candidate(self, parent_version: str) -> Iterator[ModelFolder]:
        with open_store(f"{self.job.staging}/from-{parent_version}").local_folder() as path:
            try:
                folder = locate(path)
            except ModelError as error:
                raise NonRetryableError(
                    "The candidate is missing from staging. Clear the task that made it."
                ) from error
            yield folder

    def _stage(self, child: ModelFolder, parent_version: str) -> None:
        open_store(f"{self.job.staging}/from-{parent_version}").upload_all(store.files_of(child))

    def _weights(self, step: Step, member: str) -> Weights:
        with open_store(f"{self.job.staging}/{step}-{member}").local_folder() as path:
            if not (path / _WEIGHTS).exists():
                raise NonRetryableError(
                    f"The weights of {member} are missing from staging. Clear the task that trained it."
                )
            return load_file(path / _WEIGHTS)

    def _finetuning(self, workspace: Path, answers: Iterable[Targets] = ()) -> Finetuning:
        with self.engine.connect() as connection:
            users = snapshots.examples(connection, self.job)
        return Finetuning(workspace, self.syllabus, users, answers)

    @contextmanager
    def _child(self, parent: ModelFolder, changed: dict[str, Weights], steps: list[Step]) -> Iterator[ModelFolder]:
        phases = {step: finetune.phase_for(self.syllabus, parent, step) for step in steps}
        data = {data_key(self.job.part): self.job.snapshot}
        with TemporaryDirectory() as path:
            yield finetune.save_child(Path(path), parent, changed, phases=phases, data=data)

    @contextmanager
    def _workspace(self, name: str) -> Iterator[Path]:
        """Outlives a failure, so that a retry on this worker carries on from its checkpoint. The next run clears it."""
        runs = settings.home() / "retraining" / self.job.part
        for other in runs.glob("*"):
            if other.name != self.job.key:
                shutil.rmtree(other, ignore_errors=True)
        workspace = runs / self.job.key / name
        workspace.mkdir(parents=True, exist_ok=True)
        yield workspace
        shutil.rmtree(workspace)
