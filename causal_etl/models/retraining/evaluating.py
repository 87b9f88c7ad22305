"""Scores a run's candidates against their parents, and registers them, better or worse."""

import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from causal_etl.models.registry import catalogue
from causal_etl.models.retraining import jobs
from causal_etl.models.retraining.training import Trainer
from causal_models.folder import seal
from causal_models.loading import open_model
from causal_models.training.comparing import compare, score


def evaluate(trainer: Trainer) -> None:
    job = trainer.job
    report = [_judge(trainer, version) for version in (job.parent_version, job.student_version) if version]
    with trainer.engine.begin() as connection:
        jobs.save_report(connection, job, report)


def _judge(trainer: Trainer, parent_version: str) -> dict[str, Any]:
    examples = trainer.syllabus.held_out().promotion
    before = score(open_model(trainer.model(parent_version)), examples)
    with trainer.candidate(parent_version) as staged, TemporaryDirectory() as copy:
        comparisons = compare(before, score(open_model(staged), examples), tolerance=trainer.syllabus.tolerance)
        scores: dict[str, object] = {}
        for row in comparisons:
            scores |= {f"{row['measure']}_f1": row["candidate"]}
            scores |= {f"{row['measure']}_f1_interval": row["candidate_interval"]}
        shutil.copytree(staged.path, copy, dirs_exist_ok=True)
        candidate = seal(Path(copy), replace(staged.manifest, metrics={"promotion set": scores}))
        with trainer.engine.begin() as connection:
            catalogue.add(connection, candidate)
    return {"candidate": candidate.version, "parent": parent_version, "comparisons": comparisons}
