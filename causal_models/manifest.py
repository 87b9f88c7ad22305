"""What a model folder says about itself."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from causal_models.architecture import Architecture

FORMAT = 1


@dataclass(frozen=True, slots=True, kw_only=True)
class Decisions:
    """How scores become answers. Chosen after training."""

    gates: Mapping[str, float] = field(default_factory=dict)  # by kind: the least score that reaches the extractors
    second_gates: Mapping[str, float] = field(default_factory=dict)  # the same, for the full-depth classifier
    thresholds: Mapping[str, float] = field(default_factory=dict)  # by kind or shared task; 0.5 if absent
    calibration: Mapping[str, list[float]] = field(default_factory=dict)  # by kind: slope and shift of the logit
    rules: list[int] = field(default_factory=list)

    def threshold(self, name: str) -> float:
        return self.thresholds.get(name, 0.5)


@dataclass(frozen=True, slots=True, kw_only=True)
class Manifest:
    format: int = FORMAT
    name: str
    runtime: Literal["onnx", "torch"]
    networks: Mapping[str, Architecture]  # the first classifies; those with a tagger vote
    base_checksums: Mapping[str, str] = field(default_factory=dict)
    decisions: Decisions = field(default_factory=Decisions)
    recipe: Mapping[str, Any] = field(default_factory=dict)
    data: Mapping[str, str] = field(default_factory=dict)  # SHA-256 of what it was trained on
    metrics: Mapping[str, Any] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)  # SHA-256 of every other file in the folder

    @classmethod
    def from_json(cls, text: str) -> "Manifest":
        fields = json.loads(text)
        if fields["format"] != FORMAT:
            raise ValueError(f"it has format {fields['format']}, and this release reads format {FORMAT}")
        networks = {name: Architecture(**shape) for name, shape in fields["networks"].items()}
        return cls(**fields | {"networks": networks, "decisions": Decisions(**fields["decisions"])})

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1) + "\n"
