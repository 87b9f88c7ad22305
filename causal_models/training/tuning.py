"""Chooses a trained model's rules, thresholds, gates and calibration. CNC dev is never looked at."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from causal_models.data.datasets import cnc_examples
from causal_models.data.examples import Example
from causal_models.data.fincausal import passage_examples
from causal_models.data.stated import stated_dev
from causal_models.evaluation.binary import MEASURES, f1, outcomes
from causal_models.evaluation.count_blind import Answer
from causal_models.evaluation.reports import dev_articles, fincausal_spans, pipeline_answers
from causal_models.inference.assembling import log_odds
from causal_models.inference.model import Model
from causal_models.inference.rules import RULE_SETS
from causal_models.inference.scores import SCHEMES, Floats, sigmoid
from causal_models.inference.segmenting import sentences
from causal_models.inference.shared_tasks import causal_scores
from causal_models.manifest import Decisions
from causal_models.relations import Kind

_MOST_LOST_AT_GATE = 0.01  # on dev, which leaves room under the promised 3% on other text
_LOOSEST_GATE = {"stated": 0.0, "quantified": 0.1}
# Dev is small, so the grid is coarse. It starts where a row is about as likely right as wrong.
_THRESHOLDS = (0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99)
# A quantified row mostly adds to stated ones, and a wrong one misleads, so there a miss counts for less.
_COST_OF_A_MISS: dict[Kind, float] = {"stated": 1.0, "quantified": 0.25}

logger = logging.getLogger(__name__)


def choose_decisions(model: Model) -> Decisions:
    """Give it a `Remembering` scorer: it decodes dev many times."""
    decisions = Decisions(rules=_best_rules(model))
    thresholds = {
        "cnc": _class_threshold(model, "cnc", cnc_examples("fold"), "f1"),
        "fincausal": _class_threshold(model, "fincausal", passage_examples("dev"), "weighted_f1"),
    }
    gates: dict[str, float] = {}
    second_gates: dict[str, float] = {}
    calibration: dict[str, list[float]] = {}
    dev: dict[Kind, Sequence[Example]] = {"stated": stated_dev(), "quantified": dev_articles()}
    loose = replace(
        model, decisions=replace(decisions, gates=_LOOSEST_GATE, thresholds=dict.fromkeys(dev, _THRESHOLDS[0]))
    )
    for kind, examples in dev.items():
        answers = pipeline_answers(loose, kind, examples)
        threshold = max(_THRESHOLDS, key=lambda least: _score_above(least, answers, _COST_OF_A_MISS[kind]))
        answers = [
            one._replace(predicted=[link for link in one.predicted if link.score >= threshold]) for one in answers
        ]
        thresholds[kind], calibration[kind] = threshold, _platt(answers)
        gates[kind] = _gate(model.scorer.gate, kind, answers)
        if kind == "quantified" and any(shape.gate_layer for shape in model.folder.manifest.networks.values()):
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
    return max(_THRESHOLDS, key=lambda least: MEASURES[measure](*outcomes(truth, scores >= least).sum(0)))


def _score_above(threshold: float, answers: Sequence[Answer], cost_of_a_miss: float) -> float:
    kept = [right for answer in answers for score, right in answer.verdicts() if score >= threshold]
    misses = sum(len(answer.labelled) for answer in answers) - sum(kept)
    return f1(sum(kept), len(kept) - sum(kept), cost_of_a_miss * misses)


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
    return float(np.floor(np.quantile(scores, _MOST_LOST_AT_GATE, method="lower") * 1000)) / 1000


def _platt(answers: Sequence[Answer]) -> list[float]:
    verdicts = [verdict for answer in answers for verdict in answer.verdicts()]
    if len({right for _, right in verdicts}) < 2:
        return [1.0, 0.0]
    fitted = LogisticRegression().fit([[log_odds(score)] for score, _ in verdicts], [right for _, right in verdicts])
    return [round(float(fitted.coef_[0, 0]), 3), round(float(fitted.intercept_[0]), 3)]
