"""The shape of one network, as recipes ask for it and manifests record it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Architecture:
    base: str  # a Hugging Face encoder, by name or folder
    lora_rank: int = 0  # 0 trains the encoder itself
    gate_layer: int = 0  # a second classifier after this many layers, so that most sentences leave early
    tagger: bool = True
    linear_head: bool = False
    count_sentences: bool = True
