"""The classifier on an encoder's lower layers, at which most sentences leave."""

from torch import Tensor, nn

from causal_models.inference.scores import SCHEMES
from causal_models.nn.operations import MASKED, mean_pool


class Gate(nn.Sequential):
    """Pooling by the maximum lets one tell-tale word speak for a long sentence."""

    def __init__(self, width: int, pooling: str) -> None:
        super().__init__(nn.Linear(width, width), nn.GELU(), nn.Linear(width, len(SCHEMES)))
        self.pooling = pooling

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:  # type: ignore[override]
        hidden, activation, output = self
        if self.pooling == "mean":
            return output(activation(hidden(mean_pool(states, mask))))
        return output(activation(hidden(states).masked_fill(~mask.bool().unsqueeze(-1), MASKED).amax(1)))
