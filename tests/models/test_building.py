"""A recipe from end to end, at tiny size: cut from an ensemble's member, taught, exported and tuned."""

from dataclasses import replace

import pytest
import torch
import transformers
from tokenizers import ByteLevelBPETokenizer

import causal_models
from causal_models.architecture import Architecture
from causal_models.nn.network import Network
from causal_models.nn.pruning import smaller_vocabulary
from causal_models.nn.storage import save_networks
from causal_models.training import building, tuning
from causal_models.training.recipes import Cut, NetworkRecipe, Recipe
from causal_models.training.runs import TrainingRun
from tests.retraining import toy

PHASE = replace(toy.FIRST_TRAINING, mix={"toy": toy.ALL}, epochs=12)
TEXTS = [example.text for example in toy.corpus(toy.SEEN + toy.UNSEEN)]
RARE = "quizzical zebras jumped"


@pytest.fixture(scope="module")
def tiny_roberta(tmp_path_factory):
    path, pairs = tmp_path_factory.mktemp("roberta"), ByteLevelBPETokenizer()
    pairs.train_from_iterator([*TEXTS, RARE, RARE], special_tokens=["<s>", "<pad>", "</s>", "<unk>", "<mask>"])
    pairs.save_model(str(path))
    transformers.RobertaTokenizer.from_pretrained(path).save_pretrained(path)
    sizes = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 64}
    torch.manual_seed(0)
    config = transformers.RobertaConfig(vocab_size=pairs.get_vocab_size(), **sizes)
    transformers.AutoModel.from_config(config).save_pretrained(path)
    return Architecture(base=str(path))


def test_a_smaller_vocabulary_splits_only_the_words_that_it_dropped(tiny_roberta):
    whole = Network.from_base(tiny_roberta).tokenizer
    smaller, former_ids = smaller_vocabulary(whole, whole.get_vocab_size() - 12, TEXTS)
    assert [former_ids[number] for number in smaller.encode(TEXTS[0]).ids] == whole.encode(TEXTS[0]).ids
    assert len(smaller.encode(RARE)) > len(whole.encode(RARE))
    assert smaller.decode(smaller.encode(RARE).ids[1:-1]) == RARE


def test_a_recipe_makes_a_model_that_reads_unseen_sentences(tiny_roberta, tmp_path, monkeypatch):
    member = TrainingRun(tmp_path / "first", toy.DATASETS).train("member", Network.from_base(tiny_roberta), [PHASE])
    ensemble = save_networks(tmp_path / "ensemble", "ensemble", {"member": member})
    dev = toy.corpus(toy.UNSEEN[:3])
    monkeypatch.setattr(building, "locate", lambda _: ensemble)
    monkeypatch.setattr(building, "DATASETS", toy.DATASETS)
    monkeypatch.setattr(building, "sentences_to_teach", lambda documents, _: documents)
    monkeypatch.setattr(tuning, "_best_rules", lambda _: [])
    for name in ("stated_dev", "dev_articles"):
        monkeypatch.setattr(tuning, name, lambda: dev)
    classes = [replace(example, classes={"cnc": True, "fincausal": True}) for example in dev]
    for name in ("cnc_examples", "passage_examples"):
        monkeypatch.setattr(tuning, name, lambda _: classes)

    network = NetworkRecipe(
        replace(tiny_roberta, gate_layer=1), (PHASE,), Cut(member="member", layers=(0, 2), tokens=300)
    )
    teacher = causal_models.load(ensemble.path)
    folder = building.build(
        "toy", Recipe({"tagger": network}, tasks=[]), tmp_path / "toy", tmp_path, teacher=teacher, unlabelled=TEXTS[:4]
    )

    manifest = folder.manifest
    assert (manifest.runtime, manifest.recipe["teacher"]) == ("onnx", teacher.version)
    assert "pseudo_labels" in manifest.recipe["tagger"]["phases"][0]["mix"]
    assert manifest.decisions.threshold("stated") == 0.5 < manifest.decisions.threshold("quantified")
    ungated = replace(causal_models.load(folder.path), decisions=replace(manifest.decisions, gates={}))
    causal, plain = ungated.extract(toy.sentences(toy.UNSEEN[-1:], word)[0] for word in ("on", "in"))
    assert ([relation.spans for relation in causal], plain) == ([(toy.CAUSE, toy.EFFECT)], [])
