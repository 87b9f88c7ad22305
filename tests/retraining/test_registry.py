import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from causal_etl.airflow.setup import promote_once
from causal_etl.cli.main import cli
from causal_etl.errors import UserError
from causal_etl.models.registry import catalogue, store
from causal_models import ModelError, locate
from tests.pipeline.conftest import pipeline  # noqa: F401  (a fixture)
from tests.pipeline.harness import article


def models(*arguments, succeeds=True):
    result = CliRunner().invoke(cli, ["models", *map(str, arguments)])
    assert result.exit_code == (0 if succeeds else 1), result.output
    return result.stdout.strip() if succeeds else result.stderr


def active():
    (row,) = (row for row in map(json.loads, models("list", "--format", "jsonl").splitlines()) if row["active"])
    return row["version"]


def test_each_rollback_undoes_one_promotion(engine, stand_in):
    first, second = (models("add", stand_in(name).path) for name in ("first", "second"))
    models("promote", first)
    models("promote", second)
    assert active() == second
    models("rollback")
    assert active() == first
    models("promote", second)
    models("rollback")
    models("rollback")
    assert active() == locate("fast").version
    assert "no earlier model" in models("rollback", succeeds=False)


def test_setting_up_again_does_not_undo_a_rollback(engine):
    list(promote_once(engine, "ensemble"))
    assert active() == locate("ensemble").version
    models("rollback")
    list(promote_once(engine, "ensemble"))
    assert active() == locate("fast").version


def test_a_shipped_model_can_be_rolled_back_to_after_an_upgrade_replaces_it(engine, stand_in, tmp_path, monkeypatch):
    def install(weights):
        shutil.rmtree(tmp_path / "package", ignore_errors=True)
        shutil.copytree(weights.path, tmp_path / "package" / "fast")
        with engine.begin() as connection:
            return catalogue.ensure_active(connection)

    monkeypatch.setattr("causal_models.folder._WEIGHTS", tmp_path / "package")
    first, second, third = map(stand_in, ("first", "second", "third"))
    install(first)  # by a release that kept no copy
    store.keep_shipped(install(second))
    assert install(third).version == active() == third.version

    models("rollback")
    with engine.begin() as connection:
        assert store.open_model(catalogue.ensure_active(connection)).checksum == second.checksum
    assert "models add" in models("rollback", succeeds=False)
    models("add", first.path)
    models("rollback")
    assert active() == first.version


def test_a_damaged_model_is_refused_until_it_is_added_again(desk, stand_in, home):
    original = stand_in("mine")
    version, before = models("add", original.path), active()
    (home / "models" / version / "weights").write_text("flipped")
    assert "checksum" in models("promote", version, succeeds=False)
    assert active() == before
    models("add", original.path)
    shutil.rmtree(original.path)
    models("promote", version)
    assert store.open_model(desk.active()).checksum == original.checksum


def test_what_cannot_serve_is_refused(engine, stand_in):
    assert "only classifies" in models("add", stand_in("patel", tagger=False).path, succeeds=False)
    assert "need names of letters" in models("add", stand_in("../up").path, succeeds=False)
    assert "no model fast-0" in models("promote", "fast-0", succeeds=False)
    assert "no retraining yet" in models("report", succeeds=False)


def test_a_manifest_cannot_name_files_outside_its_folder(stand_in):
    folder = stand_in("mine")
    with pytest.raises(UserError, match="need names of letters"):
        store.keep(replace(folder, manifest=replace(folder.manifest, files={"../weights": ""})))


def test_a_worker_fetches_from_s3_once_and_refuses_other_bytes(bucket, stand_in, monkeypatch):
    monkeypatch.setenv("CAUSAL_ETL_REGISTRY", f"{bucket.url}/models")
    folder, other = stand_in("mine"), stand_in("other")
    location = store.keep(folder)
    copy = Path(store.fetch(location))
    (copy / "weights").write_text("flipped")
    assert locate(store.fetch(location)).checksum == folder.checksum

    for file in other.path.iterdir():  # a whole and valid model, but not the one that was registered
        bucket.put(f"models/{folder.version}/{file.name}", file.read_bytes())
    assert locate(store.fetch(location)).checksum == folder.checksum
    shutil.rmtree(copy)
    with pytest.raises(ModelError, match="does not match its checksums"):
        store.fetch(location)


def test_after_a_rollback_the_views_show_the_earlier_rows(pipeline, monkeypatch):  # noqa: F811
    monkeypatch.setattr(store, "locate", pipeline.installed.__getitem__)
    shown = "SELECT cause, model_version FROM causal.cause_effects"
    pipeline.write(article(1))
    pipeline.run()
    before = pipeline.rows(shown)
    pipeline.promote("next")
    pipeline.run(day=pipeline.column("SELECT day FROM causal.documents")[0])
    assert pipeline.rows(shown) == [("fuel prices rose", "next-2")]
    with pipeline.engine.begin() as connection:
        catalogue.roll_back(connection)
        assert pipeline.rows(shown) != before  # nobody sees half a rollback
    assert pipeline.rows(shown) == before
