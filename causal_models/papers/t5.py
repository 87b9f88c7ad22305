"""Davletov et al.'s other extractor: T5 is asked for the cause and then the effect, and writes them out."""

import json
import random
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor

from causal_models.data.datasets import DATASETS
from causal_models.data.examples import Example
from causal_models.evaluation.official import SpanRow, span_report
from causal_models.evaluation.reports import dev_span_rows
from causal_models.inference.segmenting import words
from causal_models.inference.shared_tasks import exactly
from causal_models.links import Link
from causal_models.nn.precision import best_device, mixed_precision
from causal_models.spans import Span
from causal_models.training.loop import fit

ROLES = ("cause", "effect")

_BEAMS = 4
_DIVERSITY = 5.0
_LONGEST_ANSWER = 256


def prompt(text: str, role: str) -> str:
    return f"{text} Question: {role}"


def align(text: str, answer: str) -> Span | None:
    """The stretch of `text` that a written answer stands for, though T5 dropped or changed some words."""
    units = words(text)
    source, written = [unit.of(text) for unit in units], [unit.of(answer) for unit in words(answer)]
    blocks = SequenceMatcher(None, source, written, autojunk=False).get_matching_blocks()[:-1]
    if not blocks:
        return None
    longest = max(blocks, key=lambda block: block.size)
    # A stray "the" far from the rest must not stretch the span.
    near = [block for block in blocks if abs((block.a - block.b) - (longest.a - longest.b)) <= 3]
    return units[near[0].a].joined(units[near[-1].a + near[-1].size - 1])


class DiverseBeams(transformers.LogitsProcessor):
    """Vijayakumar et al.'s search with one beam to a group: each group pays for a token that an earlier one picks."""

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Any:
        scores = scores.float().log_softmax(-1)
        if input_ids.shape[1] == 1:  # answers are copied from the text, so only where they start should differ
            for group in range(len(scores) - 1):
                scores[group + 1 :, scores[group].argmax()] -= _DIVERSITY
        return scores


class Writer:
    def __init__(self, base: str) -> None:
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(base)
        self.model = transformers.AutoModelForSeq2SeqLM.from_pretrained(base).to(best_device())

    def train(
        self, examples: Sequence[Example], *, epochs: int, learning_rate: float, batch_size: int, checkpoint: Path
    ) -> None:
        pairs = [
            (prompt(example.text, role), span.of(example.text))
            for example in examples
            for link in example.quantified or ()
            for role, span in zip(ROLES, link.spans, strict=True)
        ]
        pairs.sort(key=lambda pair: len(pair[0]))
        batches = [pairs[start : start + batch_size] for start in range(0, len(pairs), batch_size)]
        order = [random.Random(epoch).sample(batches, len(batches)) for epoch in range(epochs)]
        fit(
            self.model,
            order,
            self._loss,
            learning_rate=learning_rate,
            head_learning_rate=learning_rate,
            checkpoint=checkpoint,
        )

    def links(self, text: str, count: int) -> list[Link]:
        """The best cause and effect, then the pairs that use the next best of either."""
        causes, effects = (self._spans(text, role, _BEAMS if count > 1 else 1) for role in ROLES)
        ranked = sorted(
            (rank + other_rank, cause, effect)
            for rank, cause in enumerate(causes)
            for other_rank, effect in enumerate(effects)
            if not cause.touches(effect)
        )
        return [Link(cause, effect) for _, cause, effect in ranked[:count]]

    def _spans(self, text: str, role: str, beams: int) -> list[Span]:
        inputs = self.tokenizer([prompt(text, role)] * beams, return_tensors="pt").to(self.model.device)
        written = self.model.generate(
            inputs.input_ids, max_new_tokens=_LONGEST_ANSWER, logits_processor=[DiverseBeams()]
        )
        spans = (align(text, answer) for answer in self.tokenizer.batch_decode(written, skip_special_tokens=True))
        return list(dict.fromkeys(filter(None, spans)))

    def _loss(self, pairs: list[tuple[str, str]]) -> Tensor:
        prompts, answers = map(list, zip(*pairs, strict=True))
        batch = self.tokenizer(prompts, text_target=answers, padding=True, return_tensors="pt").to(self.model.device)
        batch["labels"][batch["labels"] == self.tokenizer.pad_token_id] = -100
        with mixed_precision(self.model.device):
            return self.model(**batch).loss


def train_t5(checkpoints: Path, output: Path, base: str = "google-t5/t5-small") -> dict[str, float]:
    """Saves a Hugging Face model, for study: the pipeline does not run it. Returns its dev scores."""
    torch.manual_seed(0)
    writer = Writer(base)
    examples = DATASETS["passages"]() + DATASETS["copa"]()
    writer.train(examples, epochs=2, learning_rate=5e-4, batch_size=8, checkpoint=checkpoints / "t5.safetensors")
    labelled = dev_span_rows()
    predicted = [
        SpanRow(text, *spans)
        for text, count in Counter(row.text for row in labelled).items()
        for spans in exactly(count, text, writer.links(text, count))
    ]
    report = span_report(labelled, predicted)
    writer.model.save_pretrained(output)
    writer.tokenizer.save_pretrained(output)
    (output / "scores.json").write_text(json.dumps(report))
    return report
