"""A passage as token ids, with each word tied to its tokens so that different encoders score the same words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from causal_models.inference.scores import MAX_PASSAGE_SENTENCES
from causal_models.inference.segmenting import sentences, words

MAX_TOKENS = 512
MAX_WORDS = MAX_TOKENS - 2

# The training corpora have plain quotes and dashes. One character for one keeps the offsets.
_PLAIN = str.maketrans("‘’“”–—\n\xa0", "''\"\"--  ")


class Encoded(NamedTuple):
    ids: NDArray[np.int64]
    word_tokens: NDArray[np.int64]  # [word, 2]: its first and last token


def whole_passages(tokenizer: Tokenizer) -> Tokenizer:
    """Published tokenizers often pad, and silently cut at 128 tokens."""
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True  # "[SEP]" in an article is text
    return tokenizer


def encode(tokenizer: Tokenizer, text: str, *, with_words: bool = True) -> Encoded:
    """Takes up to `MAX_WORDS` words. If their tokens do not fit, long words lose their tails; none is dropped.

    Classifying needs no words, and finding them is most of the work.
    """
    return _encoded(text, tokenizer.encode(text.translate(_PLAIN)), with_words)


def encode_all(tokenizer: Tokenizer, texts: Sequence[str], *, with_words: bool = True) -> list[Encoded]:
    """The same, tokenising on every core."""
    encodings = tokenizer.encode_batch([text.translate(_PLAIN) for text in texts])
    return [_encoded(text, encoding, with_words) for text, encoding in zip(texts, encodings, strict=True)]


def _encoded(text: str, encoding: Encoding, with_words: bool) -> Encoded:
    ids = np.array(encoding.ids, dtype=np.int64)
    if not with_words and len(ids) <= MAX_TOKENS:
        return Encoded(ids, np.zeros((0, 2), dtype=np.int64))
    special = np.array(encoding.special_tokens_mask, dtype=bool)
    content = np.flatnonzero(~special)
    spans = np.array(words(text), dtype=np.int64).reshape(-1, 2)
    if not len(content):
        return Encoded(ids, np.zeros_like(spans))
    offsets = np.array(encoding.offsets)[content]
    first = np.searchsorted(offsets[:, 1], spans[:, 0], side="right").clip(max=len(content) - 1)
    last = np.maximum(first, np.searchsorted(offsets[:, 0], spans[:, 1]) - 1)
    first, last = content[first], content[last]
    if len(ids) > MAX_TOKENS:
        last = np.minimum(last, first + MAX_WORDS // len(spans) - 1)
        kept = special.copy()
        for start, end in zip(first, last, strict=True):
            kept[start : end + 1] = True
        position = np.cumsum(kept) - 1
        ids, first, last = ids[kept], position[first], position[last]
    return Encoded(ids, np.stack([first, last], axis=1))


def sentence_count(text: str) -> int:
    """Davletov et al.'s extra feature."""
    return min(len(sentences(text)), MAX_PASSAGE_SENTENCES)
