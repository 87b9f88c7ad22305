"""The usual open set-up: one BERT-base classifies every sentence, and a second tags three in ten.

It runs in PyTorch float32 with length-sorted batches. Its heads are untrained, which does not change the time.
"""

import time
from collections.abc import Sequence

import torch
import transformers

from causal_models.inference.segmenting import sentences
from causal_models.nn.precision import best_device

BASE = "google-bert/bert-base-cased"
BATCH_SIZE = 16


def baseline_seconds(texts: Sequence[str]) -> float:
    """Starting up and loading the models are not counted, which favours the baseline."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(BASE)
    classifier = transformers.AutoModelForSequenceClassification.from_pretrained(BASE).to(best_device())
    tagger = transformers.AutoModelForTokenClassification.from_pretrained(BASE, num_labels=5).to(best_device())
    started = time.perf_counter()
    every = [span.of(text) for text in texts for span in sentences(text)]
    tagged = [sentence for number, sentence in enumerate(every) if number % 10 < 3]
    with torch.inference_mode():
        for model, chosen in ((classifier, every), (tagger, tagged)):
            ordered = sorted(chosen, key=len)
            for start in range(0, len(ordered), BATCH_SIZE):
                batch = tokenizer(
                    ordered[start : start + BATCH_SIZE], padding=True, truncation=True, return_tensors="pt"
                )
                model(**batch.to(best_device())).logits.argmax(-1).tolist()
    return time.perf_counter() - started
