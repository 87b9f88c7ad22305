"""The usual open set-up: one BERT-base classifies every sentence, and a second tags three in ten.

It runs in PyTorch float32 with length-sorted batches. Its weights are random, which does not change the time, and it
borrows the default model's tokenizer, whose vocabulary is about BERT's size. So it needs no download.
"""

import time
from collections.abc import Sequence

import torch
import transformers

from causal_models.folder import locate
from causal_models.inference.onnx_scorer import TOKENIZER
from causal_models.inference.segmenting import sentences
from causal_models.nn.precision import best_device

BATCH_SIZE = 16


def baseline_seconds(texts: Sequence[str]) -> float:
    """Starting up and loading the models are not counted, which favours the baseline."""
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_file=str(locate("fast").path / TOKENIZER), pad_token="<pad>", model_max_length=512
    )
    classifier = transformers.AutoModelForSequenceClassification.from_config(transformers.BertConfig())
    tagger = transformers.AutoModelForTokenClassification.from_config(transformers.BertConfig())
    for model in (classifier, tagger):
        model.to(best_device()).eval()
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
