"""A model's scores on the dev split of each task."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from causal_models.data.datasets import cnc_examples
from causal_models.data.examples import Example
from causal_models.data.fincausal import dev_articles, passage_examples
from causal_models.data.stated import stated_articles, stated_examples
from causal_models.evaluation.binary import binary_report, calibration_error, percent
from causal_models.evaluation.cached_scorer import CachedScorer
from causal_models.evaluation.count_blind import Answer, attribute_report, relation_report, tally
from causal_models.evaluation.official import SpanRow, span_report
from causal_models.inference.model import Model
from causal_models.inference.segmenting import sentences
from causal_models.inference.shared_tasks import counted_spans, is_causal
from causal_models.inference.voting import Vote
from causal_models.relations import Candidate, Kind

Report = dict[str, Any]


def pipeline_answers(model: Model, kind: Kind, examples: Sequence[Example], *, gated: bool = True) -> list[Answer]:
    """What users get: each text split into sentences, classified and tagged, with no hint from the labels."""
    texts = [example.text for example in examples]
    if gated:
        candidates = [[one for one in chosen if one.kind == kind] for chosen in model.classify(texts)]
    else:
        candidates = [[Candidate(kind, index) for index in range(len(sentences(text)))] for text in texts]
    return [
        Answer(example.text, getattr(example, kind), links)
        for example, links in zip(examples, model.find(texts, candidates), strict=True)
    ]


def dev_span_rows() -> list[SpanRow]:
    return [
        SpanRow(example.text, link.cause.of(example.text), link.effect.of(example.text))
        for example in passage_examples("dev")
        for link in example.quantified or ()
    ]


def _with_calibration(answers: Sequence[Answer]) -> Report:
    verdicts = [verdict for answer in answers for verdict in answer.verdicts()]
    error = calibration_error([score for score, _ in verdicts], [right for _, right in verdicts])
    return relation_report(answers) | {"calibration_error": error}


def stated_report(model: Model, examples: Sequence[Example]) -> Report:
    answers = pipeline_answers(model, "stated", examples)
    ungated_hits = tally(pipeline_answers(model, "stated", examples, gated=False))[:, 0].sum()
    lost = percent(ungated_hits - tally(answers)[:, 0].sum(), ungated_hits)
    return _with_calibration(answers) | {"lost_at_classifier": lost} | attribute_report(answers)


def stated_sentences(model: Model) -> Report:
    examples = stated_examples("dev")
    natural = relation_report(pipeline_answers(model, "stated", [one for one in examples if one.sample == "random"]))
    return stated_report(model, examples) | {
        f"random_{name}": natural[name] for name in ("f1", "f1_interval", "precision")
    }


def quantified(model: Model) -> Report:
    return _with_calibration(pipeline_answers(model, "quantified", dev_articles()))


def _classification(model: Model, scheme: str, examples: Sequence[Example]) -> Report:
    answers = is_causal(model, scheme, [example.text for example in examples])
    return binary_report([example.classes[scheme] for example in examples], answers)


def fincausal_spans(model: Model) -> Report:
    labelled = dev_span_rows()
    texts = [row.text for row in labelled]
    predicted = [SpanRow(text, *spans) for text, spans in zip(texts, counted_spans(model, texts), strict=True)]
    causal = [example for example in passage_examples("dev") if example.quantified]
    links = replace(model, decisions=replace(model.decisions, thresholds={}, calibration={})).links("quantified", texts)
    blind = relation_report([Answer(one.text, one.quantified or (), links[one.text]) for one in causal])
    return span_report(labelled, predicted) | {"count_blind_f1": blind["f1"]}


def member_reports(model: Model) -> dict[str, Report]:
    """Each tagger of an ensemble alone, behind the same classifier and with the same decisions."""
    vote = model.scorer
    if not isinstance(vote, Vote):
        return {}
    names = [name for name, shape in model.folder.manifest.networks.items() if shape.tagger]
    classifier, reports = CachedScorer(vote.classifier), {}
    for name, tagger in zip(names, vote.taggers, strict=True):
        alone = replace(model, scorer=CachedScorer(Vote(classifier, [tagger])))
        for task, examples in (("stated", stated_examples("dev")), ("stated-articles", stated_articles())):
            reports[f"{task}, {name} alone"] = relation_report(pipeline_answers(alone, "stated", examples))
        reports[f"fincausal-task2, {name} alone"] = fincausal_spans(alone)
    return reports


TASKS: dict[str, Callable[[Model], Report]] = {
    "stated": stated_sentences,
    "stated-articles": lambda model: stated_report(model, stated_articles()),
    "quantified": quantified,
    "cnc": lambda model: _classification(model, "cnc", cnc_examples("dev")),
    "fincausal-task1": lambda model: _classification(model, "fincausal", passage_examples("dev")),
    "fincausal-task2": fincausal_spans,
}
