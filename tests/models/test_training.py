import math
import random
import shutil
from dataclasses import replace

import pytest
import torch

import causal_models
from causal_models.architecture import Architecture
from causal_models.data.examples import Example
from causal_models.inference.shared_tasks import counted_spans
from causal_models.links import Link
from causal_models.nn.network import Network
from causal_models.nn.storage import save_networks
from causal_models.nn.targets import from_labels
from causal_models.nn.torch_scorer import TorchScorer
from causal_models.papers.t5 import DiverseBeams, Writer, align
from causal_models.spans import Span
from causal_models.training import phases
from causal_models.training.loop import fit
from causal_models.training.phases import Phase, Share
from causal_models.training.pseudo_labels import pseudo_labels
from causal_models.training.recipes import RECIPES
from causal_models.training.runs import TrainingRun
from causal_models.training.supcon import paired_batches, supcon_loss

LINK = Link(Span(11, 17), Span(0, 7), Span(8, 10), {"role": "drives", "drivers": ["supply"]})
CAUSAL = Example(text="Oil dip on a glut", classes={"stated": True}, stated=(LINK,), quantified=(LINK,))
PLAIN = Example(text="We met in May", classes={"stated": False}, stated=(), quantified=())
DATA = {"toy": lambda: [CAUSAL, PLAIN]}
PHASE = Phase(mix={"toy": Share(1, 1)}, epochs=40, learning_rate=3e-3, head_learning_rate=5e-3, batch_size=2)


def test_supcon_equals_the_literal_formula():
    vectors, labels = torch.randn(8, 5, generator=torch.Generator().manual_seed(0)), [0, 1, 1, 0, 1, 0, 0, 0]
    unit = [vector / vector.norm() for vector in vectors]
    total = 0.0
    for i in range(8):
        positives = [p for p in range(8) if p != i and labels[p] == labels[i]]
        others = sum(math.exp(unit[i] @ unit[a] / 0.07) for a in range(8) if a != i)
        total -= sum(math.log(math.exp(unit[i] @ unit[p] / 0.07) / others) for p in positives) / len(positives)
    assert supcon_loss(vectors, torch.tensor(labels), 0.07).item() == pytest.approx(total / 8, rel=1e-5)


def test_each_record_comes_once_with_a_partner_of_its_label_and_scheme():
    examples = [Example(text="a", classes={("cnc", "stated")[n % 2]: n % 3 == 0}) for n in range(21)]
    batches = list(paired_batches(list(map(from_labels, examples)), 8, random.Random(0)))
    pairs = [pair for rows in batches for pair in zip(rows[: len(rows) // 2], rows[len(rows) // 2 :], strict=True)]
    assert sorted(record for record, _ in pairs) == list(range(21))
    assert all(examples[record].classes == examples[partner].classes for record, partner in pairs)
    assert all(len({row % 2 for row in rows}) == 1 for rows in batches)


def test_supcon_pulls_the_classes_apart(tiny_base, tmp_path):
    network = Network.from_base(Architecture(base=tiny_base("bert"), tagger=False))
    TrainingRun(tmp_path, datasets=DATA).train("toy", network, [replace(PHASE, supcon_temperature=0.07, batch_size=4)])
    first, second = torch.tensor(TorchScorer(network).embed([CAUSAL.text, PLAIN.text]))
    assert torch.cosine_similarity(first, second, dim=0) < 0.7  # they start above 0.9


def test_a_resumed_run_ends_where_an_unbroken_one_does(tiny_base, tmp_path, monkeypatch):
    architecture, real_loss, steps = Architecture(base=tiny_base("bert")), phases.task_loss, []

    def train(folder):
        torch.manual_seed(0)
        return TrainingRun(tmp_path / folder, datasets=DATA).train(
            "toy", Network.from_base(architecture), [replace(PHASE, epochs=6)]
        )

    def dies_once(*arguments):
        steps.append(None)
        if len(steps) == 4:
            raise KeyboardInterrupt
        return real_loss(*arguments)

    unbroken = train("unbroken")
    monkeypatch.setattr("causal_models.training.loop._SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(phases, "task_loss", dies_once)
    with pytest.raises(KeyboardInterrupt):
        train("broken")
    torch.testing.assert_close(train("broken").state_dict(), unbroken.state_dict(), rtol=0, atol=0)
    assert len(steps) == 7
    with pytest.raises(causal_models.ModelError, match="another recipe"):
        TrainingRun(tmp_path / "broken", datasets=DATA).train("toy", unbroken, [PHASE])


def test_early_stopping_keeps_the_best_epoch(tmp_path):
    layer, scores, seen = torch.nn.Linear(1, 1), iter([1.0, 2.0, 1.5, 9.0]), []

    def score():
        seen.append(layer.bias.item())
        return next(scores)

    fit(
        layer,
        [[0]] * 4,
        lambda _: layer.bias.sum(),
        learning_rate=1,
        head_learning_rate=1,
        checkpoint=tmp_path / "c",
        score=score,
    )
    assert len(set(seen)) == 3
    assert layer.bias.item() == seen[1]


def test_davletovs_ensemble_learns_saves_and_votes_at_tiny_size(tiny_base, tmp_path):
    run, networks = TrainingRun(tmp_path / "run", datasets=DATA), {}
    for name, recipe in RECIPES["davletov"].networks.items():
        shape = replace(recipe.architecture, base=tiny_base(name.split("-")[1]))
        networks[name] = run.train(name, Network.from_base(shape), [PHASE])
    model = causal_models.load(save_networks(tmp_path / "model", "davletov", networks).path)
    assert list(counted_spans(model, [CAUSAL.text])) == [("a glut", "Oil dip")]


def test_adapters_teach_and_refuse_another_base(tiny_base, tmp_path):
    shape = Architecture(base=tiny_base("bert"), lora_rank=4, count_sentences=False)
    network = TrainingRun(tmp_path / "run", datasets=DATA).train(
        "toy", Network.from_base(shape), [replace(PHASE, epochs=80)]
    )
    folder = save_networks(tmp_path / "model", "toy", {"toy": network})
    (lesson,) = pseudo_labels(causal_models.load(folder.path), [CAUSAL.text], shape.labels, tmp_path / "answers")
    assert lesson.stated.anchors.round().tolist() == [0, 0, 1, 0, 0]
    assert lesson.stated.pointers[0].argmax(-1).tolist() == [3, 4, 0, 1, 2]

    network = Network.from_base(replace(shape, lora_rank=0))
    network.encoder.get_input_embeddings().weight.data += 1
    network.encoder.save_pretrained(shape.base)
    with pytest.raises(causal_models.ModelError, match="checksum differs"):
        causal_models.load(folder.path).extract([CAUSAL.text])


@pytest.fixture
def cached_encoder(tiny_base, tmp_path, monkeypatch):
    """An encoder as Hugging Face's cache keeps one."""
    commit, folder = "5" * 40, tmp_path / "models--house--tiny"
    shutil.copytree(tiny_base("bert"), folder / "snapshots" / commit)
    (folder / "refs").mkdir()
    (folder / "refs" / "main").write_text(commit)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    return Architecture(base="house/tiny", revision=commit)


def test_an_unpinned_encoder_is_pinned_to_the_revision_that_it_got(cached_encoder, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert Network.from_base(replace(cached_encoder, revision=None)).architecture == cached_encoder


def test_a_pinned_encoder_in_the_cache_is_not_asked_for_again(cached_encoder, monkeypatch):
    monkeypatch.setattr("socket.getaddrinfo", lambda host, *_, **__: pytest.fail(f"{host} was looked up"))
    assert Network.from_base(cached_encoder).architecture == cached_encoder


def test_a_batch_that_runs_out_of_memory_is_split(tiny_base):
    network = Network.from_base(Architecture(base=tiny_base("bert")))
    texts, sizes = [f"text {letter}" for letter in "abcdefg"], []
    expected = TorchScorer(network).classes(texts)

    def small_gpu(_, inputs):
        sizes.append(len(inputs[0].ids))
        if sizes[-1] > 2:
            raise torch.OutOfMemoryError

    network.register_forward_pre_hook(small_gpu)
    assert TorchScorer(network).classes(texts) == pytest.approx(expected, abs=1e-3)
    assert sizes[0] == 7


def test_t5_answers_are_aligned_to_the_source():
    text = "The firm said the Zürich plant's output fell 9% after the flood."
    assert align(text, "the Zurich plant's output fell 9%").of(text) == "the Zürich plant's output fell 9%"
    assert align(text, "nothing alike") is None


def test_diverse_beams_start_differently():
    scores = DiverseBeams()(torch.zeros(3, 1), torch.tensor([[3.0, 2.0, 1.0, -9.0]] * 3))
    assert scores.argmax(-1).tolist() == [0, 1, 2]


def test_t5_learns_its_two_prompts(tiny_base, tmp_path, monkeypatch):
    monkeypatch.setattr("causal_models.papers.t5._LONGEST_ANSWER", 4)
    writer, example = Writer(tiny_base("t5")), Example(text="b x c", quantified=(Link(Span(0, 1), Span(4, 5)),))
    writer.train([example], epochs=150, learning_rate=1e-2, batch_size=2, checkpoint=tmp_path / "t5")
    assert writer.links(example.text, 1) == list(example.quantified)
