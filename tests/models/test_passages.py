import pytest

from causal_models.inference.passages import as_stated, leads_back, passages, signal_of
from causal_models.inference.segmenting import sentences, words
from causal_models.links import Link
from causal_models.spans import Span


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("As a result, sales fell.", True),
        ("Consequently the plant closed.", True),
        ("Sales fell as a result.", True),
        ("As a result of the strike, sales fell.", False),
        ("The result was a draw.", False),
    ],
)
def test_which_sentences_lead_back(sentence, expected):
    assert leads_back(sentence) == expected


def test_a_bridge_keeps_every_offset_and_only_links_that_cross_it():
    text = 'Hello. He said "demand sank."\nAs a result, sales fell.'
    alone, bridged = passages("stated", text, sentences(text), 2)
    assert (alone.text, bridged.text) == (
        "As a result, sales fell.",
        'He said "demand sank;"\nas a result, sales fell.',
    )
    crossing, inside = Link(Span(9, 20), Span(36, 46)), Link(Span(9, 15), Span(16, 20))
    (placed,) = bridged.place([crossing, inside])
    assert [span.of(text) for span in placed.spans] == ["demand sank", "sales fell"]


@pytest.mark.parametrize("text", ["As a result, sales fell.", "Outlook\nAs a result, sales fell."])
def test_no_bridge_leads_to_nothing_or_to_a_heading(text):
    spans = sentences(text)
    assert len(list(passages("stated", text, spans, len(spans) - 1))) == 1


def test_a_quantified_link_is_reworded_around_its_own_because():
    text = "Two plants\nclosed. Sales, hurt because of this, fell 4%."
    reworded = as_stated(text, Link(*sentences(text)))
    assert reworded.split() == [
        "Sales,",
        "hurt",
        "because",
        "of",
        "this,",
        "fell",
        "4%",
        "because",
        "Two",
        "plants",
        "closed.",
    ]
    assert words(reworded)[signal_of(reworded)].start == reworded.rindex("because")
