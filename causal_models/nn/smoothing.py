"""SmoothQuant (Xiao et al., 2023): shrinks a layer's few huge inputs before they are rounded, and grows their weights.

An int8 graph gives all of a passage's activations one scale. In RoBERTa a few channels are ten times the rest or more,
and would leave the others a handful of levels.
"""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from causal_models.inference.encoding import encode
from causal_models.nn.network import Network

SMOOTHING = "smoothing"  # the buffer that holds a factor for each of a layer's inputs

_STRENGTH = 0.5  # shares the rounding error evenly between activations and weights


@torch.no_grad()
def smooth(network: Network, texts: Iterable[str]) -> None:
    """Gives the encoder's layers their factors. Only an int8 export uses them."""
    largest: dict[nn.Module, Tensor] = {}

    def note(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        seen = inputs[0].abs().amax((0, 1))
        largest[layer] = torch.maximum(largest.get(layer, seen), seen)

    layers = [layer for layer in network.encoder.modules() if isinstance(layer, nn.Linear)]
    hooks = [layer.register_forward_pre_hook(note) for layer in layers]
    for text in texts:
        network.eval()(network.collate([encode(network.tokenizer, text)]))
    for hook in hooks:
        hook.remove()
    for layer, sizes in largest.items():
        set_smoothing(layer, (sizes / sizes.median()).clamp(min=1) ** -_STRENGTH)


def set_smoothing(layer: nn.Module, factors: Tensor) -> None:
    layer.register_buffer(SMOOTHING, factors, persistent=False)
