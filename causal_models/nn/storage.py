"""PyTorch networks into a model folder, and out of it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch
from peft.tuners.lora import LoraLayer

from causal_models.errors import ModelError
from causal_models.folder import ModelFolder, seal
from causal_models.inference.voting import Vote
from causal_models.manifest import Manifest
from causal_models.nn.encoders import encoder_checksum
from causal_models.nn.int8 import export, recover
from causal_models.nn.network import Network
from causal_models.nn.precision import best_device, halve_frozen_layers
from causal_models.nn.torch_scorer import TorchScorer


def save_networks(path: Path, name: str, networks: Mapping[str, Network]) -> ModelFolder:
    """The first network classifies. One network with a gate layer becomes int8 ONNX; others keep what was trained."""
    path.mkdir(parents=True, exist_ok=True)
    shapes = {member: network.architecture for member, network in networks.items()}
    manifest = Manifest(name=name, runtime="torch", networks=shapes)
    first, *others = networks.values()
    if first.architecture.gate_layer and not others:
        export(first, path)
        return seal(path, replace(manifest, runtime="onnx"))
    for member, network in networks.items():
        network.save_weights(path / f"{member}.safetensors")
    checksums = {shape.base: encoder_checksum(shape) for shape in shapes.values() if shape.lora_rank}
    return seal(path, replace(manifest, base_checksums=checksums))


def open_network(folder: ModelFolder, member: str) -> Network:
    """Ready to run or to train further, on the best device."""
    architecture = folder.manifest.networks[member]
    if folder.manifest.runtime == "onnx":
        return recover(architecture, folder.path).to(best_device())
    network = Network.from_base(architecture)
    if architecture.lora_rank and encoder_checksum(architecture) != folder.manifest.base_checksums[architecture.base]:
        raise ModelError(
            f"{architecture.base} is not the encoder that '{folder.name}' was trained on: its checksum differs."
        )
    network.load_weights(folder.path / f"{member}.safetensors")
    return network.to(best_device())


def open_vote(folder: ModelFolder, threads: int | None = None) -> Vote:
    """Each network is loaded when it is first needed, so a task that only classifies loads no tagger."""
    if threads:
        torch.set_num_threads(threads)
    members = folder.manifest.networks
    scorers = {member: TorchScorer(partial(_ready_to_run, folder, member)) for member in members}
    return Vote(next(iter(scorers.values())), [scorers[member] for member, shape in members.items() if shape.tagger])


def merge_adapters(network: Network) -> Network:
    """Folds the adapters into the encoder, which makes them free to run."""
    for name, layer in list(network.named_modules()):
        if isinstance(layer, LoraLayer):
            layer.merge()
            network.set_submodule(name, layer.get_base_layer())
    return network


def _ready_to_run(folder: ModelFolder, member: str) -> Network:
    network = merge_adapters(open_network(folder, member)).requires_grad_(False)
    halve_frozen_layers(network.encoder, training=False)
    return network
