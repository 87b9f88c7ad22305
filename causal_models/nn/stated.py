"""The head for stated relations: its layers, what it should output, and its loss."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from causal_models.inference.scores import POINTERS, Floats, StatedScores, attribute_columns, log_softmax, sigmoid
from causal_models.links import Link
from causal_models.nn.operations import MASKED, binary_loss, categorical_loss
from causal_models.relations import MANY_VALUED, Labels, values_of
from causal_models.spans import Span

LIKELY = 0.1  # an anchor less likely than this teaches nothing about spans

_POINTER_WIDTH = 48
_HIDDEN_WIDTH = 192
_FARTHEST = 48
_ANCHOR_WEIGHT = 1.5
_POINTER_WEIGHT = 0.35
_ATTRIBUTE_WEIGHT = 0.9


class StatedHead(nn.Module):
    """Finds any number of relations, overlapping ones too, and reads attributes from the anchor and both spans."""

    def __init__(self, width: int, labels: Labels) -> None:
        super().__init__()
        self.columns = attribute_columns(labels)
        self.anchor = nn.Sequential(nn.Linear(width, _HIDDEN_WIDTH), nn.GELU(), nn.Linear(_HIDDEN_WIDTH, 1))
        self.query = nn.Linear(width, len(POINTERS) * _POINTER_WIDTH)
        self.key = nn.Linear(width, len(POINTERS) * _POINTER_WIDTH)
        # Each anchor weighs distances its own way: "due to" has its cause after it, "led to" before.
        self.distance = nn.Parameter(torch.randn(len(POINTERS), _POINTER_WIDTH, 2 * _FARTHEST + 1) * 0.02)
        self.side = nn.Linear(width, len(POINTERS))
        self.parts = nn.Linear(width, 3 * _HIDDEN_WIDTH)
        self.attributes = nn.Sequential(nn.GELU(), nn.Linear(_HIDDEN_WIDTH, sum(map(len, labels.values()))))

    def forward(self, words: Tensor, mask: Tensor) -> StatedScores[Tensor]:
        query, key = (
            project(words).unflatten(-1, (len(POINTERS), _POINTER_WIDTH)).transpose(1, 2)
            for project in (self.query, self.key)
        )
        position = torch.arange(words.shape[1], device=words.device)
        offset = position[None, :] - position[:, None]
        pointers = query @ key.transpose(2, 3) * _POINTER_WIDTH**-0.5
        bucket = (offset.clamp(-_FARTHEST, _FARTHEST) + _FARTHEST).expand_as(pointers)
        pointers = pointers + (query @ self.distance).gather(3, bucket)
        pointers = pointers + self.side(words).transpose(1, 2).unsqueeze(-1) * offset.sign()
        pointers = pointers.masked_fill(~mask[:, None, None, :], MASKED).transpose(1, 2)

        anchor, cause, effect = self.parts(words).chunk(3, dim=-1)
        likely = pointers.detach().softmax(-1)
        cause = _span_weights(likely[:, :, 0], likely[:, :, 1]) @ cause
        effect = _span_weights(likely[:, :, 2], likely[:, :, 3]) @ effect
        anchors = self.anchor(words).squeeze(-1).masked_fill(~mask, MASKED)
        return StatedScores(anchors, pointers, self.attributes(anchor + cause + effect))

    def loss(self, output: StatedScores[Tensor], targets: Sequence[StatedScores[Floats]]) -> Tensor:
        anchors = _padded([target.anchors for target in targets], output.anchors)
        loss = _ANCHOR_WEIGHT * binary_loss(output.anchors, anchors).sum()
        likely = anchors > LIKELY
        pointers = _padded([row for target in targets for row in target.pointers], output.pointers[likely])
        attributes = _padded([row for target in targets for row in target.attributes], output.attributes[likely])
        wrong = _POINTER_WEIGHT * categorical_loss(output.pointers[likely], pointers).sum(-1)
        for name, columns in self.columns.items():
            logits, wanted = output.attributes[likely][:, columns], attributes[:, columns]
            if name in MANY_VALUED:
                wrong = wrong + _ATTRIBUTE_WEIGHT * binary_loss(logits, wanted).sum(-1) * wanted.any(-1)
            else:
                wrong = wrong + _ATTRIBUTE_WEIGHT * categorical_loss(logits, wanted)
        return loss + anchors[likely] @ wrong


def _span_weights(start: Tensor, end: Tensor) -> Tensor:
    """How likely each word is to lie inside the span, scaled to sum to one."""
    inside = start.cumsum(-1) * (1 - end.cumsum(-1) + end).clamp(min=0)
    return inside / (inside.sum(-1, keepdim=True) + 1e-6)


def _padded(rows: Sequence[Floats], like: Tensor) -> Tensor:
    padded = np.zeros(like.shape, dtype=np.float32)
    for into, row in zip(padded, rows, strict=True):
        into[..., : row.shape[-1]] = row
    return torch.from_numpy(padded).to(like)


def labelled_targets(units: Sequence[Span], links: Sequence[Link], labels: Labels) -> StatedScores[Floats]:
    """With rows of pointers and attributes for the anchors only."""
    by_anchor: dict[int, tuple[Link, int]] = {}
    for link in links:
        # With no signal, the first word of the later span stands in.
        later = max(link.spans).start
        anchor, signal_end = (link.signal or Span(later, later + 1)).among(units)
        by_anchor.setdefault(anchor, (link, signal_end))
    shapes = len(units), (len(by_anchor), len(POINTERS), len(units)), (len(by_anchor), sum(map(len, labels.values())))
    targets = StatedScores(*(np.zeros(shape, dtype=np.float32) for shape in shapes))
    for row, (anchor, (link, signal_end)) in enumerate(sorted(by_anchor.items())):
        targets.anchors[anchor] = 1
        places = [*link.cause.among(units), *link.effect.among(units), signal_end]
        targets.pointers[row, range(len(POINTERS)), places] = 1
        for name, columns in attribute_columns(labels).items():
            given = values_of(name, link.attributes.get(name))
            targets.attributes[row, columns] = [value in given for value in labels[name]]
    return targets


def teachers_targets(scores: StatedScores[Floats], labels: Labels) -> StatedScores[Floats]:
    """With rows of pointers and attributes for the `LIKELY` anchors only."""
    anchors = sigmoid(scores.anchors)
    logits = scores.attributes[anchors > LIKELY]
    attributes = sigmoid(logits)
    for name, columns in attribute_columns(labels).items():
        if name not in MANY_VALUED:
            attributes[:, columns] = np.exp(log_softmax(logits[:, columns]))
    return StatedScores(anchors, np.exp(log_softmax(scores.pointers[anchors > LIKELY])), attributes)
