"""Pretrained encoders from Hugging Face, at a fixed revision."""

from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import try_to_load_from_cache
from tokenizers import Tokenizer
from transformers.utils import SAFE_WEIGHTS_NAME, cached_file

from causal_models.architecture import Architecture
from causal_models.checksums import sha256
from causal_models.errors import ModelError

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def load_encoder(architecture: Architecture) -> tuple[transformers.PreTrainedModel, Tokenizer]:
    try:
        encoder = transformers.AutoModel.from_pretrained(architecture.base, dtype=torch.float32, **_where(architecture))
        tokenizer = transformers.AutoTokenizer.from_pretrained(architecture.base, **_where(architecture))
    except OSError as error:
        raise ModelError(f"Could not get the encoder {architecture.base} from Hugging Face: {error}") from error
    if getattr(encoder, "pooler", None) is not None:
        encoder.pooler = None
    return encoder, tokenizer.backend_tokenizer


def encoder_checksum(architecture: Architecture) -> str:
    return sha256(Path(str(cached_file(architecture.base, SAFE_WEIGHTS_NAME, **_where(architecture)))))


def is_cached(architecture: Architecture) -> bool:
    return bool(architecture.revision) and all(
        isinstance(try_to_load_from_cache(architecture.base, name, revision=architecture.revision), str)
        for name in (SAFE_WEIGHTS_NAME, "tokenizer.json")
    )


def _where(architecture: Architecture) -> dict[str, Any]:
    """A revision never changes, so once it is in the cache no request is needed."""
    return {"revision": architecture.revision, "local_files_only": is_cached(architecture)}
