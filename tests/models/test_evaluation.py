import numpy as np
import pytest
from sklearn import metrics

from causal_models.data.corpora import read_rows
from causal_models.evaluation.binary import binary_report, calibration_error
from causal_models.evaluation.count_blind import Answer, relation_report
from causal_models.evaluation.official import SpanRow, span_report
from causal_models.evaluation.reports import stated_sentences
from causal_models.links import Link
from causal_models.spans import Span


def test_binary_scores_agree_with_scikit_learn():
    truth, answers = np.random.default_rng(0).random((2, 200)) < 0.3
    report = binary_report(truth, answers)
    assert report["mcc"] == pytest.approx(100 * metrics.matthews_corrcoef(truth, answers), abs=0.01)
    assert report["weighted_f1"] == pytest.approx(100 * metrics.f1_score(truth, answers, average="weighted"), abs=0.01)
    assert report["f1_interval"][0] < report["f1"] < report["f1_interval"][1]


def test_calibration_error():
    assert calibration_error([0.95] * 4 + [0.5] * 2, [1, 1, 1, 0, 1, 0]) == round(4 * 0.2 / 6, 3)


def test_a_label_is_matched_only_once_and_not_backwards():
    label = Link(Span(0, 3), Span(4, 7))
    report = relation_report(
        [Answer("a b c d", [label], [Link(Span(0, 1), Span(4, 7)), label, Link(*label.spans[::-1])])]
    )
    assert (report["precision"], report["recall"], report["exact_f1"]) == (33.33, 100, 50)


def test_span_scores_are_within_half_a_point_of_the_official_scorer(corpora):
    labelled, predicted = (
        [SpanRow(row["Text"], row["Cause"], row["Effect"]) for row in read_rows(path, ";")]
        for path in (corpora / f"fincausal/scorer-check/task2_{name}_baseline.csv" for name in ("ref", "eval"))
    )
    official = {"f1": 51.0629, "precision": 50.9887, "recall": 51.7431, "exact_match": 11.1111}
    assert span_report(labelled, predicted) == pytest.approx(official, abs=0.5)


def test_fast_scores_what_its_manifest_says(corpora, fast):
    score = stated_sentences(fast)["f1"]
    assert score == pytest.approx(fast.folder.manifest.metrics["stated"]["f1"], abs=1)
    assert score >= 74
