"""The trained weights, as users call them."""

import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer

import causal_models
from causal_models.folder import SHIPPED
from causal_models.inference.encoding import MAX_TOKENS, encode
from causal_models.relations import KINDS

CAUSAL = {
    "Sales fell because demand weakened.": ("demand weakened", "Sales fell"),
    "Higher fuel prices hurt the airline's profit.": ("Higher fuel prices", "the airline's profit"),
    "Revenue rose 12% to $4.2 billion due to strong demand.": ("strong demand", "Revenue rose 12% to $4.2 billion"),
    "Café Müller’s margin fell because milk prices rose.": ("milk prices rose", "Café Müller’s margin fell"),
}
NOT_CAUSAL = ["The board met on Tuesday.", "The report is due to be published in May.", "Revenue was $4 billion.", ""]


@pytest.fixture(scope="module", params=SHIPPED)
def model(request):
    return causal_models.load(request.param)


def test_a_plain_sentence_gives_one_right_row(model):
    found = model.extract(CAUSAL)
    assert [[(one.cause, one.effect) for one in relations] for relations in found] == [[p] for p in CAUSAL.values()]


def test_no_cause_gives_no_row(model):
    assert model.extract(NOT_CAUSAL) == [[]] * len(NOT_CAUSAL)


def test_a_driver_and_its_offset(model):
    text = "Gross margin fell 80 basis points due to higher freight costs, partially offset by price increases."
    (found,) = model.extract([text])
    assert [(one.cause, one.signal, one.modality, one.role, one.direction, one.metric) for one in found] == [
        ("higher freight costs", "due to", "actual", "drives", "down", "margin"),
        ("price increases", "partially offset by", "actual", "offsets", "down", "margin"),
    ]


def test_rows_do_not_depend_on_the_rest_of_the_batch(model):
    texts = [*CAUSAL, "Costs rose because wages climbed.", "Stocks fell as bond yields jumped to a record high."]
    assert model.extract(texts) == [model.extract([text])[0] for text in texts]


def test_the_last_sentence_of_a_300_page_filing_is_read(fast):
    page = "The company has offices in many countries and reports in three segments. " * 40
    text = "\n".join([page] * 300) + "Sales fell because demand weakened."
    assert [(one.cause, one.cause_end) for one in fast.extract([text])[0]] == [("demand weakened", len(text) - 1)]


def test_no_word_is_dropped_from_a_sentence_with_more_tokens_than_the_encoder_takes(fast):
    tokenizer = Tokenizer.from_file(str(fast.folder.path / "tokenizer.json"))
    text = " ".join(f"x{number}q7zk9w{number}vj3" for number in range(100)) + " demand weakened"
    ids, word_tokens = encode(tokenizer, text)
    assert len(ids) <= MAX_TOKENS < len(tokenizer.encode(text).ids)
    assert [tokenizer.id_to_token(ids[first]).lstrip("Ġ")[0] for first, _ in word_tokens] == ["x"] * 100 + ["d", "w"]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.sampled_from([*CAUSAL, " ", "\n", "😀", "e\u0301", "[SEP]", "\u200b \u200b"]) | st.text(max_size=9)))
def test_offsets_always_slice_to_their_spans(fast, parts):
    text = " ".join([*parts, "\nSales fell because demand weakened."])
    (found,) = fast.extract([text])
    assert found
    for one in found:
        cause, effect = one.spans
        assert (cause.of(text), effect.of(text)) == (one.cause, one.effect)
        assert not cause.touches(effect)
        assert one.quote_start <= min(one.spans).start < max(one.spans).end <= one.quote_end


def test_a_corrupt_file_is_refused(tmp_path):
    copy = shutil.copytree(causal_models.locate("fast").path, tmp_path / "model")
    with (copy / "upper.onnx").open("r+b") as file:
        file.seek(5000)
        file.write(b"oops")
    with pytest.raises(causal_models.ModelError, match=r"upper\.onnx .* checksum"):
        causal_models.load(copy)


def test_the_shipped_models_fit_in_110_mb_with_no_file_over_50():
    sizes = [file.stat().st_size for name in SHIPPED for file in causal_models.locate(name).path.iterdir()]
    assert sum(sizes) <= 110e6
    assert max(sizes) <= 50e6


def test_no_row_is_likelier_wrong_than_right(model):
    assert min(map(model.decisions.threshold, KINDS)) >= 0.5


@pytest.mark.parametrize(
    ("text", "direction", "metric"),
    [
        ("Crude prices added 0.1 percent as the dollar weakened.", "up", "market_price"),
        ("Crude prices slipped 0.2 percent as inventories rose.", "down", "market_price"),
        ("Oil continued its rebound on hopes of output cuts.", "up", "market_price"),
        ("The net loss widened because costs rose.", "down", "profit"),
        ("Toyota surged 16.5 percent to 49,097 cars, helped by new models.", "up", "volume"),
    ],
)
def test_a_move_gets_its_direction_and_metric(fast, text, direction, metric):
    assert [(one.direction, one.metric) for one in fast.extract([text])[0]] == [(direction, metric)]


def test_as_a_result_finds_its_cause_in_the_sentence_before(model):
    (found,) = model.extract(["The plant was closed for six weeks. As a result, sales fell."])
    assert [(one.cause, one.effect) for one in found] == [("The plant was closed for six weeks", "sales fell")]


def test_fast_in_pytorch_agrees_with_its_onnx_graphs(fast):
    """This is the route to a GPU, and to retraining."""
    from dataclasses import replace

    from causal_models.nn.storage import open_vote

    recovered = replace(fast, scorer=open_vote(fast.folder, threads=1))
    for ours, theirs in zip(fast.extract(CAUSAL), recovered.extract(CAUSAL), strict=True):
        assert [one.spans for one in ours] == [one.spans for one in theirs]
        assert ours[0].confidence == pytest.approx(theirs[0].confidence, abs=0.05)


def test_what_the_gate_leaves_for_the_tagger_changes_no_score(fast):
    texts = list(CAUSAL)
    unprimed = causal_models.load("fast").scorer
    classes, scores = unprimed.classes(texts), list(unprimed.stated(texts))
    fast.scorer.gate(texts)
    for ours, theirs in zip(fast.scorer.stated(texts), scores, strict=True):
        assert all((one == other).all() for one, other in zip(ours, theirs, strict=True))
    assert (fast.scorer.classes(texts) == classes).all()
