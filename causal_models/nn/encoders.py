"""Pretrained encoders from Hugging Face, at a fixed revision."""

from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import try_to_load_from_cache
from tokenizers import Tokenizer
from transformers.utils import CONFIG_NAME, SAFE_WEIGHTS_NAME, cached_file, extract_commit_hash

from causal_models.architecture import Architecture
from causal_models.checksums import sha256
from causal_models.errors import ModelError

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def load_encoder(architecture: Architecture) -> tuple[transformers.PreTrainedModel, Tokenizer]:
    base, where = architecture.base, _where(architecture)
    try:
        # Its search for an adapter takes options of its own, and would otherwise ask the hub each time.
        encoder = transformers.AutoModel.from_pretrained(base, dtype=torch.float32, adapter_kwargs=where, **where)
        tokenizer = transformers.AutoTokenizer.from_pretrained(base, **where)
    except OSError as error:
        raise ModelError(f"Could not get the encoder {base} from Hugging Face: {error}") from error
    if getattr(encoder, "pooler", None) is not None:
        encoder.pooler = None
    return encoder, tokenizer.backend_tokenizer


def encoder_checksum(architecture: Architecture) -> str:
    return sha256(Path(str(cached_file(architecture.base, SAFE_WEIGHTS_NAME, **_where(architecture)))))


def encoder_revision(architecture: Architecture) -> str | None:
    """The commit that its name stands for now. An encoder in a folder has none."""
    return extract_commit_hash(cached_file(architecture.base, CONFIG_NAME, **_where(architecture)), None)


def is_cached(architecture: Architecture) -> bool:
    return bool(architecture.revision) and all(
        isinstance(try_to_load_from_cache(architecture.base, name, revision=architecture.revision), str)
        for name in (SAFE_WEIGHTS_NAME, "tokenizer.json")
    )


def _where(architecture: Architecture) -> dict[str, Any]:
    """A revision never changes, so once it is in the cache no request is needed."""
    return {"revision": architecture.revision, "local_files_only": is_cached(architecture)}
