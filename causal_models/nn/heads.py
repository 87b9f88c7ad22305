"""The layers that turn word vectors into scores."""

import torch
from torch import Tensor, nn

from causal_models.inference.scores import (
    ATTRIBUTE_WIDTH,
    BOUNDS,
    MAX_PASSAGE_SENTENCES,
    POINTERS,
    SLOTS,
    TAGS,
    QuantifiedScores,
    StatedScores,
)

MASKED = -1e4
_POINTER_WIDTH = 48
_HIDDEN_WIDTH = 192
_FARTHEST = 48


def mean_pool(states: Tensor, mask: Tensor) -> Tensor:
    weights = mask.unsqueeze(-1).float()
    return (states * weights).sum(1) / weights.sum(1)


class StatedHead(nn.Module):
    """Finds any number of relations, overlapping ones too, and reads attributes from the anchor and both spans."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.anchor = nn.Sequential(nn.Linear(width, _HIDDEN_WIDTH), nn.GELU(), nn.Linear(_HIDDEN_WIDTH, 1))
        self.query = nn.Linear(width, len(POINTERS) * _POINTER_WIDTH)
        self.key = nn.Linear(width, len(POINTERS) * _POINTER_WIDTH)
        # Each anchor weighs distances its own way: "due to" has its cause after it, "led to" before.
        self.distance = nn.Parameter(torch.randn(len(POINTERS), _POINTER_WIDTH, 2 * _FARTHEST + 1) * 0.02)
        self.side = nn.Linear(width, len(POINTERS))
        self.parts = nn.Linear(width, 3 * _HIDDEN_WIDTH)
        self.attributes = nn.Sequential(nn.GELU(), nn.Linear(_HIDDEN_WIDTH, ATTRIBUTE_WIDTH))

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


def _span_weights(start: Tensor, end: Tensor) -> Tensor:
    """How likely each word is to lie inside the span, scaled to sum to one."""
    inside = start.cumsum(-1) * (1 - end.cumsum(-1) + end).clamp(min=0)
    return inside / (inside.sum(-1, keepdim=True) + 1e-6)


class QuantifiedHead(nn.Module):
    """Davletov et al.'s BIO tagger, once for each slot, with start and end scores added."""

    def __init__(self, width: int, *, linear: bool, count_sentences: bool) -> None:
        super().__init__()
        self.count_sentences = count_sentences
        inputs = width + MAX_PASSAGE_SENTENCES * count_sentences
        self.hidden = nn.Identity() if linear else nn.Sequential(nn.Linear(inputs, 2 * _HIDDEN_WIDTH), nn.GELU())
        inputs = inputs if linear else 2 * _HIDDEN_WIDTH
        # Later slots have few examples, so each learns only how it differs from a shared output.
        self.shared = nn.Linear(inputs, len(TAGS) + len(BOUNDS))
        self.by_slot = nn.Linear(inputs, SLOTS * (len(TAGS) + len(BOUNDS)))
        self.present = nn.Linear(inputs, SLOTS)

    def forward(self, words: Tensor, mask: Tensor, sentence_counts: Tensor) -> QuantifiedScores[Tensor]:
        if self.count_sentences:
            one_hot = sentence_counts[:, None] == torch.arange(1, MAX_PASSAGE_SENTENCES + 1, device=words.device)
            words = torch.cat([words, one_hot[:, None].expand(-1, words.shape[1], -1).to(words.dtype)], dim=-1)
        hidden = self.hidden(words)
        logits = (self.shared(hidden).unsqueeze(2) + self.by_slot(hidden).unflatten(-1, (SLOTS, -1))).transpose(1, 2)
        tags, bounds = logits.split([len(TAGS), len(BOUNDS)], dim=-1)
        bounds = bounds.transpose(2, 3).masked_fill(~mask[:, None, None, :], MASKED)
        return QuantifiedScores(self.present(mean_pool(hidden, mask)), tags, bounds)
