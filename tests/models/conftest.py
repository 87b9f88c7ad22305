import string

import pytest

import causal_models


@pytest.fixture(scope="session")
def fast():
    return causal_models.load("fast")


@pytest.fixture(scope="session")
def tiny_base(tmp_path_factory):
    """Makes a random two-layer encoder of a given family, with a letter-by-letter tokenizer."""
    import torch
    import transformers

    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    shapes = {
        "bert": sizes,
        "albert": sizes | {"embedding_size": 16},
        "xlnet": {"d_model": 32, "n_layer": 2, "n_head": 2, "d_inner": 64},
        "t5": {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 2, "decoder_start_token_id": 0},
    }
    letters = string.ascii_lowercase + string.digits
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.punctuation, *letters, *(f"##{c}" for c in letters)]

    def make(family):
        path = tmp_path_factory.mktemp(family)
        torch.manual_seed(0)
        config = transformers.AutoConfig.for_model(family, vocab_size=len(tokens), **shapes[family])
        kind = transformers.AutoModelForSeq2SeqLM if family == "t5" else transformers.AutoModel
        kind.from_config(config).save_pretrained(path)
        tokenizer = transformers.BertTokenizer(vocab={token: index for index, token in enumerate(tokens)})
        tokenizer.save_pretrained(path)
        return str(path)

    return make


@pytest.fixture
def corpora(shared, tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("corpora")
    for corpus in (*(shared / "corpora").iterdir(), shared / "open-text"):
        (folder / corpus.name).symlink_to(corpus)
    monkeypatch.setenv("CAUSAL_ETL_CORPORA", str(folder))
    return folder
