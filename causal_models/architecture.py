"""The shape of one network, as recipes ask for it and manifests record it."""

from dataclasses import dataclass, field
from typing import Literal

from causal_models.relations import ATTRIBUTES, Labels


@dataclass(frozen=True, slots=True, kw_only=True)
class Architecture:
    base: str  # a Hugging Face encoder, by name or folder
    revision: str | None = None  # its commit there
    lora_rank: int = 0  # 0 trains the encoder itself
    gate_layer: int = 0  # a second classifier after this many layers, so that most sentences leave early
    gate_pooling: Literal["mean", "max"] = "max"
    tagger: bool = True
    count_sentences: bool = True
    labels: Labels = field(default_factory=lambda: ATTRIBUTES)  # in the order of the network's outputs
