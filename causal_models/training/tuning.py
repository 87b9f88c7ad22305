"""Chooses a trained model's rules, thresholds, gates and calibration. CNC dev is never looked at."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from causal_models.data.datasets import cnc_examples
from causal_models.data.examples import Example
from causal_models.data.fincausal import dev_articles, passage_examples
from causal_models.data.stated import stated_dev
from causal_models.decisions import Decisions, evidence
from causal_models.evaluation.binary import MEASURES, outcomes
from causal_models.evaluation.count_blind import Answer, relation_report
from causal_models.evaluation.reports import fincausal_spans, pipeline_answers
from causal_models.inference.model import Model
from causal_models.inference.rules import RULE_SETS
from causal_models.inference.scores import SCHEMES, Floats, sigmoid
from causal_models.inference.segmenting import sentences
from causal_models.inference.shared_tasks import causal_scores
from causal_models.relations import Kind

_MOST_LOST_AT_GATE = {"stated": 0.01, "quantified": 0.05}  # on dev; quantified windows cost more and yield less
_LOOSEST_GATE = {"stated": 0.02, "quantified": 0.1}
_FAINTEST_SCORE = 0.2  # of the links that calibration learns from
_LEAST_CONFIDENCE = 0.5  # a row must be likelier right than wrong
_CLASS_THRESHOLDS = (0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99)  # dev is small, so the grid is coarse

logger = logging.getLogger(__name__)


def choose_decisions(model: Model) -> Decisions:
    """Give it a `cached` model: it decodes dev many times."""
    decisions = Decisions(rules=_best_rules(model))
    thresholds = {
        "cnc": _class_threshold(model, "cnc", cnc_examples("fold"), "f1"),
        "fincausal": _class_threshold(model, "fincausal", passage_examples("dev"), "weighted_f1"),
    }
    gates: dict[str, float] = {}
    second_gates: dict[str, float] = {}
    calibration: dict[str, list[float]] = {}
    dev: dict[Kind, Sequence[Example]] = {"stated": stated_dev(), "quantified": dev_articles()}
    raw = replace(
        model, decisions=replace(decisions, gates=_LOOSEST_GATE, thresholds=dict.fromkeys(dev, _FAINTEST_SCORE))
    )
    least = _LEAST_CONFIDENCE
    for kind, examples in dev.items():
        answers = pipeline_answers(raw, kind, examples)
        calibration[kind], thresholds[kind] = _platt(answers), least
        confidence = Decisions(calibration=calibration).confidence
        answers = [
            one._replace(predicted=[link for link in one.predicted if confidence(link) >= least]) for one in answers
        ]
        gates[kind] = _gate(model.scorer.gate, kind, answers)
        if kind == "stated":
            # Each quantified row must be as likely right as the average stated one.
            least = max(least, round(relation_report(answers)["precision"] / 100, 2))
        elif any(shape.gate_layer for shape in model.folder.manifest.networks.values()):
            second_gates[kind] = _gate(model.scorer.classes, kind, answers)
    return replace(decisions, gates=gates, second_gates=second_gates, thresholds=thresholds, calibration=calibration)


def rule_table(model: Model) -> dict[tuple[int, ...], tuple[float, float]]:
    """F1 and exact match for every combination of rules, as in Davletov et al.'s Table 1."""
    table = {}
    for numbers in RULE_SETS:
        report = fincausal_spans(replace(model, decisions=Decisions(rules=list(numbers))))
        table[numbers] = report["f1"], report["exact_match"]
        logger.info("rules %s: F1 %.2f, exact match %.2f", list(numbers), *table[numbers])
    return table


def _best_rules(model: Model) -> list[int]:
    table = rule_table(model)
    return list(max(table, key=lambda numbers: sum(table[numbers])))


def _class_threshold(model: Model, scheme: str, examples: Sequence[Example], measure: str) -> float:
    """One half is seldom best: training sees few of the non-causal passages, and F1 rewards recall."""
    scores = causal_scores(model, scheme, [example.text for example in examples])
    truth = [example.classes[scheme] for example in examples]
    return max(_CLASS_THRESHOLDS, key=lambda least: MEASURES[measure](*outcomes(truth, scores >= least).sum(0)))


def _gate(classify: Callable[[Sequence[str]], Floats], kind: Kind, answers: Sequence[Answer]) -> float:
    """The highest gate that keeps nearly all that the extractors get right."""
    needed = [
        next(sentence for sentence in sentences(answer.text) if sentence.touches(link.effect)).of(answer.text)
        for answer in answers
        for _, link in answer.matches()
    ]
    if not needed:
        return _LOOSEST_GATE[kind]
    scores = sigmoid(classify(needed)[:, SCHEMES.index(kind)])
    return float(np.floor(np.quantile(scores, _MOST_LOST_AT_GATE[kind], method="lower") * 1000)) / 1000


def _platt(answers: Sequence[Answer]) -> list[float]:
    """Fitted on the raw scores, which are what it is applied to."""
    features = [evidence(link.score, link.span_score) for answer in answers for link in answer.predicted]
    right = [right for answer in answers for _, right in answer.verdicts()]
    if len(set(right)) < 2:
        return [1.0, 0.0, 0.0]
    return LogisticRegression(fit_intercept=False).fit(features, right).coef_[0].round(3).tolist()
