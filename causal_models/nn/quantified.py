"""The head for quantified relations: its layers, what it should output, and its loss."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from causal_models.inference.scores import BOUNDS, MAX_PASSAGE_SENTENCES, SLOTS, TAGS, Floats, QuantifiedScores
from causal_models.links import Link
from causal_models.nn.operations import MASKED, binary_loss, categorical_loss, mean_pool
from causal_models.spans import Span

_HIDDEN_WIDTH = 384
_SPAN_WEIGHT = 2.0


class QuantifiedHead(nn.Module):
    """Davletov et al.'s BIO tagger, once for each slot, with start and end scores added."""

    def __init__(self, width: int, *, count_sentences: bool) -> None:
        super().__init__()
        self.count_sentences = count_sentences
        inputs = width + MAX_PASSAGE_SENTENCES * count_sentences
        self.hidden = nn.Sequential(nn.Linear(inputs, _HIDDEN_WIDTH), nn.GELU())
        # Later slots have few examples, so each learns only how it differs from a shared output.
        self.shared = nn.Linear(_HIDDEN_WIDTH, len(TAGS) + len(BOUNDS))
        self.by_slot = nn.Linear(_HIDDEN_WIDTH, SLOTS * (len(TAGS) + len(BOUNDS)))
        self.present = nn.Linear(_HIDDEN_WIDTH, SLOTS)

    def forward(self, words: Tensor, mask: Tensor, sentence_counts: Tensor) -> QuantifiedScores[Tensor]:
        if self.count_sentences:
            one_hot = sentence_counts[:, None] == torch.arange(1, MAX_PASSAGE_SENTENCES + 1, device=words.device)
            words = torch.cat([words, one_hot[:, None].expand(-1, words.shape[1], -1).to(words.dtype)], dim=-1)
        hidden = self.hidden(words)
        logits = (self.shared(hidden).unsqueeze(2) + self.by_slot(hidden).unflatten(-1, (SLOTS, -1))).transpose(1, 2)
        tags, bounds = logits.split([len(TAGS), len(BOUNDS)], dim=-1)
        bounds = bounds.transpose(2, 3).masked_fill(~mask[:, None, None, :], MASKED)
        return QuantifiedScores(self.present(mean_pool(hidden, mask)), tags, bounds)

    def loss(self, output: QuantifiedScores[Tensor], targets: Sequence[QuantifiedScores[Floats]]) -> Tensor:
        loss = output.present.new_zeros(())
        for row, target in enumerate(targets):
            present, tags, bounds = (torch.as_tensor(array).to(output.present) for array in target)
            length = tags.shape[1]
            mistagged = categorical_loss(output.tags[row, :, :length], tags).mean(-1)
            misplaced = categorical_loss(output.bounds[row, :, :, :length], bounds).mean(-1)
            loss = loss + binary_loss(output.present[row], present).sum()
            loss = loss + _SPAN_WEIGHT * present @ (2 * mistagged + misplaced)
        return loss


def labelled_targets(units: Sequence[Span], links: Sequence[Link]) -> QuantifiedScores[Floats]:
    length = len(units)
    shapes = SLOTS, (SLOTS, length, len(TAGS)), (SLOTS, len(BOUNDS), length)
    targets = QuantifiedScores(*(np.zeros(shape, dtype=np.float32) for shape in shapes))
    for slot, link in enumerate(sorted(links, key=lambda link: sorted(link.spans))[:SLOTS]):
        cause, effect = link.cause.among(units), link.effect.among(units)
        tags = np.zeros(length, dtype=int)
        for role, (first, last) in (("cause", cause), ("effect", effect)):
            tags[first : last + 1] = TAGS.index(f"I-{role}")
            tags[first] = TAGS.index(f"B-{role}")
        targets.present[slot] = 1
        targets.tags[slot, range(length), tags] = 1
        targets.bounds[slot, range(len(BOUNDS)), cause + effect] = 1
    return targets
