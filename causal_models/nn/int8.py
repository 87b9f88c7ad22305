"""A network as int8 ONNX graphs, and back again, so that `fast` ships once yet can be retrained or run on a GPU."""

import copy
import logging
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import onnx
import torch
import transformers
from tokenizers import Tokenizer
from torch import Tensor, nn

from causal_models.architecture import Architecture
from causal_models.errors import ModelError
from causal_models.inference.onnx_scorer import GRAPHS, TOKENIZER
from causal_models.inference.scores import QuantifiedScores, StatedScores
from causal_models.nn.network import Network, word_vectors
from causal_models.nn.smoothing import SMOOTHING, set_smoothing

# Without VNNI, x86 adds pairs of products in 16 bits, which full 8-bit weights can overflow.
_LARGEST_WEIGHT = 63
_LARGEST_EMBEDDING = 127
_FAMILIES = ("bert", "roberta")


def _operator(name: str, inputs: list[Tensor | None], shape: list[Any], **attributes: Any) -> Tensor:
    operator = f"com.microsoft::{name}"
    return torch.onnx.ops.symbolic(operator, inputs, attributes, dtype=torch.float32, shape=shape, version=1)


def _quantize(weight: Tensor, largest: int) -> tuple[Tensor, Tensor]:
    scale = weight.detach().abs().amax(1).clamp(min=1e-8) / largest
    return (weight.detach() / scale[:, None]).round().to(torch.int8), scale


class _Linear(nn.Module):
    def __init__(self, *layers: nn.Linear) -> None:
        super().__init__()
        weight = torch.cat([layer.weight for layer in layers])
        self.smoothing: Tensor | None
        self.register_buffer(SMOOTHING, getattr(layers[0], SMOOTHING, None))  # joined layers have the same inputs
        rows, scale = _quantize(weight if self.smoothing is None else weight / self.smoothing, _LARGEST_WEIGHT)
        self.columns, self.scale = nn.Buffer(rows.T.contiguous()), nn.Buffer(scale)
        self.bias = nn.Buffer(torch.cat([layer.bias.detach() for layer in layers]))

    def forward(self, inputs: Tensor) -> Tensor:
        if self.smoothing is not None:
            inputs = inputs * self.smoothing
        shape = [*inputs.shape[:-1], len(self.scale)]
        return _operator("DynamicQuantizeMatMul", [inputs, self.columns, self.scale, None, self.bias], shape)


class _Embedding(nn.Module):
    def __init__(self, table: nn.Embedding) -> None:
        super().__init__()
        rows, scale = _quantize(table.weight, _LARGEST_EMBEDDING)
        self.rows, self.scale = nn.Buffer(rows), nn.Buffer(scale[:, None].clone())

    def forward(self, ids: Tensor) -> Tensor:
        return nn.functional.embedding(ids, self.rows).float() * nn.functional.embedding(ids, self.scale)


class _Attention(nn.Module):
    """BERT's self-attention as two operators."""

    def __init__(self, attention: Any) -> None:
        super().__init__()
        self.heads = attention.num_attention_heads
        self.joined = _Linear(attention.query, attention.key, attention.value)

    def forward(self, states: Tensor, *_: object, **__: object) -> tuple[Tensor, None]:
        parts: list[Tensor | None] = [*self.joined(states).chunk(3, dim=-1)]
        return _operator("MultiHeadAttention", parts, [*states.shape], num_heads=self.heads), None


class _Graph(nn.Module):
    """Gives a function of the network the form that the exporter wants, and keeps the weights' names."""

    def __init__(self, network: Network, function: Callable[..., tuple[Tensor, ...]]) -> None:
        super().__init__()
        self.network, self.function = network, function

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.function(self.network, *inputs))


def _lower(network: Any, ids: Tensor) -> tuple[Tensor, ...]:
    states = network.encoder.embeddings(ids, token_type_ids=torch.zeros_like(ids))
    for layer in network.encoder.encoder.layer[: network.architecture.gate_layer]:
        states = layer(states)
    return states, network.gate(states, torch.ones_like(ids))


def _upper(network: Any, states: Tensor, word_tokens: Tensor) -> tuple[Tensor, ...]:
    for layer in network.encoder.encoder.layer[network.architecture.gate_layer :]:
        states = layer(states)
    return word_vectors(states, word_tokens), network.classifier(states.mean(1))


def _stated(network: Network, words: Tensor) -> tuple[Tensor, ...]:
    return network.stated(words, torch.ones(words.shape[:2], dtype=torch.bool))


def _quantified(network: Network, words: Tensor, sentence_counts: Tensor) -> tuple[Tensor, ...]:
    return network.quantified(words, torch.ones(words.shape[:2], dtype=torch.bool), sentence_counts)


def _quantized(network: Network) -> Network:
    if (
        network.config.model_type not in _FAMILIES
        or not network.architecture.gate_layer
        or network.architecture.lora_rank
    ):
        raise ModelError("Only a BERT or RoBERTa with a gate layer and no adapters can be exported as int8.")
    network = copy.deepcopy(network).cpu().float().eval()
    for name, module in list(network.named_modules()):
        if name.endswith("attention.self"):
            network.set_submodule(name, _Attention(module))
        elif name.endswith("word_embeddings"):
            network.set_submodule(name, _Embedding(module))
        elif isinstance(module, nn.Linear) and "attention.self" not in name:
            network.set_submodule(name, _Linear(module))
    return network


def export(network: Network, path: Path) -> None:
    """The encoder is cut at the gate layer, so that most sentences never reach the upper graph."""
    quantized, width = _quantized(network), network.config.hidden_size
    words = torch.zeros(1, 7, width)
    graphs: dict[str, tuple[Any, dict[str, Tensor], tuple[str, ...]]] = {
        "lower": (_lower, {"ids": torch.ones(1, 9, dtype=torch.long)}, ("states", "gate")),
        "upper": (
            _upper,
            {"states": torch.zeros(1, 9, width), "word_tokens": torch.ones(1, 7, 2, dtype=torch.long)},
            ("words", "classes"),
        ),
        "stated": (_stated, {"words": words}, StatedScores._fields),
        "quantified": (_quantified, {"words": words, "sentence_counts": torch.tensor([1])}, QuantifiedScores._fields),
    }
    for chatty in ("torch.onnx", "onnxscript", "onnx_ir"):
        logging.getLogger(chatty).setLevel(logging.ERROR)
    for name, (function, inputs, outputs) in graphs.items():
        lengths = tuple({1: torch.export.Dim.DYNAMIC} if tensor.ndim > 1 else None for tensor in inputs.values())
        with warnings.catch_warnings(action="ignore"):
            program = torch.onnx.export(
                _Graph(quantized, function).eval(),
                tuple(inputs.values()),
                input_names=list(inputs),
                output_names=outputs,
                dynamic_shapes=(lengths,),
                verbose=False,
            )
        assert program is not None
        onnx.save(_without_notes(program.model_proto), path / f"{name}.onnx")
    network.tokenizer.save(str(path / TOKENIZER), pretty=False)
    network.config.to_json_file(path / transformers.CONFIG_NAME)


def _without_notes(model: onnx.ModelProto) -> onnx.ModelProto:
    """The exporter notes stack traces, with the paths of the machine that it ran on."""
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        part.ClearField("metadata_props")
    return model


def recover(architecture: Architecture, path: Path) -> Network:
    """The PyTorch network that the graphs stand for, with their rounded weights."""
    encoder = transformers.AutoModel.from_config(transformers.AutoConfig.from_pretrained(path), add_pooling_layer=False)
    network = Network(architecture, encoder, Tokenizer.from_file(str(path / TOKENIZER)))
    stored = {
        tensor.name.removeprefix("network."): torch.tensor(onnx.numpy_helper.to_array(tensor))
        for graph in GRAPHS
        for tensor in onnx.load(path / f"{graph}.onnx").graph.initializer
    }
    for name in [name for name in stored if name.endswith((".columns", ".rows"))]:
        layer, _, layout = name.rpartition(".")
        rows = stored[name] if layout == "rows" else stored[name].T
        stored[f"{layer}.weight"] = rows * stored[f"{layer}.scale"].reshape(-1, 1)
        if (factors := stored.get(f"{layer}.{SMOOTHING}")) is not None:
            stored[f"{layer}.weight"] *= factors
            # With the same factors, an encoder that retraining leaves alone is exported as it was.
            set_smoothing(network.get_submodule(layer.replace("joined", "query")), factors)
    for name in [name for name in stored if name.endswith(("joined.weight", "joined.bias"))]:
        for part, weight in zip(("query", "key", "value"), stored[name].chunk(3), strict=True):
            stored[name.replace("joined", part)] = weight
    network.load_state_dict({name: stored[name] for name in network.state_dict()})
    return network
