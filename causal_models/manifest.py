"""What a model folder says about itself."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from causal_models.architecture import Architecture
from causal_models.decisions import Decisions
from causal_models.format_1 import upgraded
from causal_models.relations import Labels

FORMAT = 2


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

    @property
    def labels(self) -> Labels:
        return next(iter(self.networks.values())).labels

    @classmethod
    def from_json(cls, text: str) -> "Manifest":
        fields = json.loads(text)
        if fields["format"] == 1:
            fields = upgraded(fields)
        if fields["format"] != FORMAT:
            raise ValueError(f"it has format {fields['format']}, and this release reads formats up to {FORMAT}")
        networks = {name: Architecture(**shape) for name, shape in fields["networks"].items()}
        return cls(**fields | {"networks": networks, "decisions": Decisions(**fields["decisions"])})

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1) + "\n"
