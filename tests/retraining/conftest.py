import json
from dataclasses import replace

import pytest
from sqlalchemy import text

from causal_etl.models.registry import catalogue
from causal_etl.warehouse import models
from causal_models.architecture import Architecture
from causal_models.folder import seal
from causal_models.manifest import Manifest
from tests.models.conftest import tiny_base  # noqa: F401  (a fixture)
from tests.sources.conftest import bucket, s3_endpoint  # noqa: F401  (fixtures)


@pytest.fixture(scope="session")
def trained(tiny_base, tmp_path_factory):  # noqa: F811
    """A tiny network that has learnt the toy language, and wrongly that "as" gives no cause."""
    import torch

    from causal_models.nn.network import Network
    from causal_models.training.runs import TrainingRun
    from tests.retraining import toy

    torch.manual_seed(0)
    network = Network.from_base(Architecture(base=tiny_base("bert"), gate_layer=1))
    return TrainingRun(tmp_path_factory.mktemp("run"), datasets=toy.DATASETS).train(
        "small", network, [toy.FIRST_TRAINING]
    )


@pytest.fixture(scope="session")
def tiny_int8(trained, tmp_path_factory):
    from causal_models.nn.storage import save_networks

    return save_networks(tmp_path_factory.mktemp("int8"), "fast", {"small": trained})


@pytest.fixture(scope="session")
def ungated(trained):
    """The same network without its gate, which spares it the slow export to int8."""
    from causal_models.nn.network import Network

    network = Network.from_base(replace(trained.architecture, gate_layer=0))
    network.load_state_dict(trained.state_dict(), strict=False)
    return network


@pytest.fixture(scope="session")
def tiny_fast(ungated, tmp_path_factory):
    from causal_models.nn.storage import save_networks

    return save_networks(tmp_path_factory.mktemp("fast"), "fast", {"small": ungated})


@pytest.fixture(scope="session")
def tiny_ensemble(ungated, tmp_path_factory):
    from causal_models.nn.network import Network
    from causal_models.nn.storage import save_networks

    classifier = Network.from_base(replace(ungated.architecture, lora_rank=2, tagger=False))
    networks = {"classifier": classifier, "first": ungated, "second": ungated}
    return save_networks(tmp_path_factory.mktemp("ensemble"), "ensemble", networks)


@pytest.fixture
def stand_in(tmp_path_factory):
    """Makes a model folder that checks out but could not run."""

    def make(name, *, tagger=True):
        path = tmp_path_factory.mktemp("model")
        (path / "weights").write_text(name)
        return seal(path, Manifest(name=name, runtime="onnx", networks={"one": Architecture(base="x", tagger=tagger)}))

    return make


class Desk:
    """What an operator does between runs."""

    def __init__(self, engine, home):
        self.engine, self.labels = engine, home / "labels"

    def promote(self, folder):
        with self.engine.begin() as connection:
            catalogue.promote(connection, catalogue.add(connection, folder), reason="test")

    def active(self):
        with self.engine.connect() as connection:
            return models.active(connection)

    def label(self, sentences, relations, name="own.jsonl"):
        self.labels.mkdir(exist_ok=True)
        lines = (json.dumps({"text": sentence, "relations": relations}) + "\n" for sentence in sentences)
        (self.labels / name).write_text("".join(lines))

    def column(self, query):
        with self.engine.connect() as connection:
            return connection.scalars(text(query)).all()


@pytest.fixture
def desk(engine, home):
    return Desk(engine, home)
