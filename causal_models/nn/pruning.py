"""A smaller network cut from a trained one: fewer layers, and fewer tokens."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any

from tokenizers import Tokenizer
from torch import nn

from causal_models.architecture import Architecture
from causal_models.nn.network import Network

_FEWEST_USES = 2


def pruned(
    source: Network, architecture: Architecture, *, layers: Sequence[int], tokens: int, texts: Sequence[str]
) -> Network:
    """It takes over the source's encoder, whose adapters must be merged, and every head that the two share."""
    encoder: Any = source.encoder
    encoder.encoder.layer = nn.ModuleList(encoder.encoder.layer[index] for index in layers)
    tokenizer, ids = smaller_vocabulary(source.tokenizer, tokens, texts)
    rows = encoder.get_input_embeddings().weight[ids]
    encoder.set_input_embeddings(nn.Embedding.from_pretrained(rows, padding_idx=encoder.config.pad_token_id))
    encoder.config.update({"num_hidden_layers": len(layers), "vocab_size": len(ids)})
    network = Network(architecture, encoder.requires_grad_(True), tokenizer)
    network.load_state_dict(source.state_dict(), strict=False)
    return network


def smaller_vocabulary(tokenizer: Tokenizer, size: int, texts: Sequence[str]) -> tuple[Tokenizer, list[int]]:
    """A byte-pair tokenizer of about `size` tokens, and their former ids. It spells the other words in pieces.

    It keeps what `texts` use, and then the lowest ids, which in RoBERTa are the commonest tokens.
    """
    stored = json.loads(tokenizer.to_str())
    vocabulary: dict[str, int] = stored["model"]["vocab"]
    parts = {left + right: (left, right) for left, right in stored["model"]["merges"]}
    uses = Counter(token for encoding in tokenizer.encode_batch(list(texts)) for token in encoding.tokens)
    kept = vocabulary.keys() - parts.keys()

    def keep(token: str) -> None:
        if token not in kept:
            kept.add(token)
            for part in parts[token]:
                keep(part)

    for token in sorted(vocabulary, key=lambda token: (uses[token] < _FEWEST_USES, vocabulary[token])):
        if len(kept) < size:
            keep(token)
    renumbered = {token: number for number, token in enumerate(sorted(kept, key=vocabulary.__getitem__))}
    stored["model"] |= {"vocab": renumbered, "merges": [pair for token, pair in parts.items() if token in kept]}
    for added in stored["added_tokens"]:
        added["id"] = renumbered[added["content"]]
    return Tokenizer.from_str(json.dumps(stored)), [vocabulary[token] for token in renumbered]
