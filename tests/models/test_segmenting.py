import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causal_models.inference.segmenting import MAX_SENTENCE_WORDS, sentences, words


@pytest.mark.parametrize(
    "expected",
    [
        ["Acme Inc. (NYSE: ACM) fell 3.5% after J.P. Morgan & Co. cut its U.S. sales forecast."],
        ["Demand weakened in the U.S.", "The company cut its outlook as a result."],
        ["Sales fell because of weak demand in Asia excl. Japan and Korea."],
        ["It bought Acme Corp.", "Shares rose 4%."],
        ["U.S. Sales Fall as the No. 2 Maker Stalls"],
        ["The U.S. Treasury said on Jan. 5 that Mr. A. B. Client paid Rs. 40 crore vs. Rs. 35 crore."],
        ["Profit rose in 2019.", "2020 was worse."],
        ['"Costs rose," it said.', '"We expect more."', "Nobody was surprised."],
        ["Trading stopped at 4 p.m. ET on Friday."],
        ["Sales rose 5% in Q3.", "iPhone sales did not."],
        ["Item 7. Management's Discussion and Analysis"],
        ["Why did it fall?", "Rates."],
        ["Amazon.com Inc. and Yahoo! Finance agreed."],
    ],
)
def test_financial_sentences(expected):
    text = " ".join(expected)
    assert [span.of(text) for span in sentences(text)] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Oil falls\nOil fell.", ["Oil falls", "Oil fell."]),
        ("Sales fell because\nprices rose.", ["Sales fell because\nprices rose."]),
        ("Yields fell in 2020.The margin narrowed.", ["Yields fell in 2020.", "The margin narrowed."]),
        (" \n ", []),
    ],
)
def test_lines(text, expected):
    assert [span.of(text) for span in sentences(text)] == expected


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.sampled_from([*'aZé1.?,;"( \n', "Inc.", "The ", "word " * 90, "-" * 200])).map("".join))
def test_no_text_is_lost_and_every_sentence_fits_a_model(text):
    pieces = [span.of(text) for span in sentences(text)]
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(piece == piece.strip() and 0 < len(words(piece)) <= MAX_SENTENCE_WORDS for piece in pieces)
