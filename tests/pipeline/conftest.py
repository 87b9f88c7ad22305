import pytest

import causal_models
from causal_etl.models.registry import store
from causal_etl.pipeline.inference import load_model
from tests.pipeline.harness import BecauseModel, Pipeline


@pytest.fixture
def pipeline(engine, tmp_path, monkeypatch):
    installed = {"fast": BecauseModel("fast", "1")}
    monkeypatch.setattr(causal_models, "load", installed.__getitem__)
    monkeypatch.setattr(causal_models, "locate", installed.__getitem__)
    monkeypatch.setattr(store, "keep_shipped", lambda model: None)  # the stand-in has no files
    yield Pipeline(engine, tmp_path / "inbox", installed)
    load_model.cache_clear()
