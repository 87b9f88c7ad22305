"""An encoder with its heads, in PyTorch."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
import transformers
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from causal_models.architecture import Architecture
from causal_models.errors import ModelError
from causal_models.inference.encoding import Encoded, whole_passages
from causal_models.inference.scores import SCHEMES
from causal_models.nn.encoders import encoder_revision, load_encoder
from causal_models.nn.gate import Gate
from causal_models.nn.operations import mean_pool
from causal_models.nn.quantified import QuantifiedHead
from causal_models.nn.stated import StatedHead


class Batch(NamedTuple):
    ids: Tensor
    token_mask: Tensor
    word_tokens: Tensor
    word_mask: Tensor


class Features(NamedTuple):
    words: Tensor
    pooled: Tensor
    gate: Tensor | None  # logits


class Network(nn.Module):
    def __init__(self, architecture: Architecture, encoder: nn.Module, tokenizer: Tokenizer) -> None:
        super().__init__()
        self.architecture, self.encoder, self.tokenizer = architecture, encoder, whole_passages(tokenizer)
        self.config: transformers.PreTrainedConfig = encoder.config  # type: ignore[assignment]
        width = self.config.hidden_size
        encoder.get_input_embeddings().requires_grad_(False)  # type: ignore[operator]
        if architecture.lora_rank:
            from peft import LoraConfig, inject_adapter_in_model

            rank = architecture.lora_rank
            inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=32, target_modules="all-linear"), encoder)
        self.classifier = nn.Linear(width, len(SCHEMES))
        if architecture.gate_layer:
            self.gate = Gate(width, architecture.gate_pooling)
        if architecture.tagger:
            self.stated = StatedHead(width, architecture.labels)
            self.quantified = QuantifiedHead(width, count_sentences=architecture.count_sentences)

    @classmethod
    def from_base(cls, architecture: Architecture) -> "Network":
        """An encoder that the recipe does not pin is pinned to the revision that it got."""
        encoder, tokenizer = load_encoder(architecture)
        revision = architecture.revision or encoder_revision(architecture)
        return cls(replace(architecture, revision=revision), encoder, tokenizer)

    @property
    def device(self) -> torch.device:
        return self.classifier.weight.device

    def forward(self, batch: Batch) -> Features:
        layer = self.architecture.gate_layer
        output = self.encoder(input_ids=batch.ids, attention_mask=batch.token_mask, output_hidden_states=bool(layer))
        states = output.last_hidden_state.float()
        return Features(
            word_vectors(states, batch.word_tokens),
            mean_pool(states, batch.token_mask),
            self.gate(output.hidden_states[layer], batch.token_mask).float() if layer else None,
        )

    def collate(self, passages: Sequence[Encoded]) -> Batch:
        def padded(arrays: Sequence[np.ndarray], value: int = 0) -> Tensor:
            tensors = [torch.from_numpy(array) for array in arrays]
            return pad_sequence(tensors, batch_first=True, padding_value=value).to(self.device)

        return Batch(
            padded([passage.ids for passage in passages], self.config.pad_token_id or 0),
            padded([np.ones_like(passage.ids) for passage in passages]),
            padded([passage.word_tokens for passage in passages]),
            padded([np.ones(len(passage.word_tokens), dtype=bool) for passage in passages]),
        )

    def trained_weights(self) -> dict[str, Tensor]:
        """Everything that the base encoder does not already have."""
        frozen_base = bool(self.architecture.lora_rank)
        return {
            name: weight.detach()
            for name, weight in self.named_parameters()
            if not (frozen_base and name.startswith("encoder.") and "lora_" not in name)
        }

    def save_weights(self, path: Path) -> None:
        save_file({name: weight.half().contiguous() for name, weight in self.trained_weights().items()}, path)

    def load_weights(self, path: Path) -> None:
        weights = load_file(path)
        if weights.keys() != self.trained_weights().keys():
            raise ModelError(f"{path} does not fit the encoder {self.architecture.base}.")
        self.load_state_dict(weights, strict=False)


def word_vectors(states: Tensor, word_tokens: Tensor) -> Tensor:
    first, last = (
        states.gather(1, word_tokens[:, :, side, None].expand(-1, -1, states.shape[-1])) for side in range(2)
    )
    return (first + last) / 2


def by_token_budget(lengths: Sequence[float], budget: int) -> Iterator[list[int]]:
    """Indices in batches of like length, each within `budget` tokens once padded."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
