"""Model folders: those of an earlier format, and what one says of itself."""

import json
import shutil
from pathlib import Path

import pytest

import causal_models
from causal_models.decisions import Decisions
from causal_models.links import Link
from causal_models.spans import Span

FORMAT_1 = Path(__file__).with_name("format_1")  # made by release 0.1.0, from the retraining tests' toy language
TEXTS = ["Oil up on war.", "Oil up in war."]


def rewritten(folder, change):
    shutil.copytree(FORMAT_1, folder)
    manifest = json.loads(causal_models.locate(FORMAT_1).manifest.to_json())
    change(manifest)
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return folder


def test_a_format_1_folder_keeps_its_version_and_its_rows():
    model = causal_models.load(FORMAT_1)
    (found,), none = model.extract(TEXTS)
    assert model.version == "fast-b1664a69f0f8"
    assert (found.cause, found.effect, found.direction, found.drivers, none) == ("war", "Oil up", "up", ("other",), [])
    assert found.confidence == pytest.approx(0.886, abs=0.005)


def test_a_format_1_folder_can_be_trained_further():
    from causal_models.nn.storage import open_vote

    model = causal_models.load(FORMAT_1)
    assert open_vote(model.folder).gate(TEXTS) == pytest.approx(model.scorer.gate(TEXTS), abs=0.2)


def test_a_format_1_threshold_cuts_where_it_did():
    decisions = causal_models.locate(FORMAT_1).manifest.decisions
    confidences = [decisions.confidence(Link(Span(0, 1), Span(2, 3), score=score)) for score in (0.49, 0.51)]
    assert confidences[0] < decisions.threshold("stated") < confidences[1]


def test_attributes_are_named_by_the_folders_own_lists(tmp_path):
    folder = rewritten(tmp_path / "model", lambda stored: stored["networks"]["small"]["labels"]["direction"].reverse())
    (found,), _ = causal_models.load(folder).extract(TEXTS)
    assert found.direction == "none"


def test_a_later_format_is_refused(tmp_path):
    with pytest.raises(causal_models.ModelError, match="format 3"):
        causal_models.load(rewritten(tmp_path / "model", lambda stored: stored.update(format=3)))


def test_doubt_about_the_spans_lowers_the_confidence():
    confidence = Decisions(calibration={"stated": [0.5, 0.3, 0.0]}).confidence
    sure, unsure = (Link(Span(0, 1), Span(2, 3), score=0.9, span_score=score) for score in (0.9, 0.2))
    assert confidence(unsure) < confidence(sure)
