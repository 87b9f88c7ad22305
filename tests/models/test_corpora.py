import hashlib
import io
import json
import tarfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from causal_models import ModelError
from causal_models.data import corpora as downloads
from causal_models.data import open_text
from causal_models.data.datasets import DATASETS, cnc_examples
from causal_models.data.examples import fingerprint
from causal_models.data.fincausal import passage_examples
from causal_models.data.stated import read_labelled, stated_articles, stated_examples


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A pinned file on a loopback server."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    Thread(target=server.serve_forever, daemon=True).start()
    pin = {"url": f"http://127.0.0.1:{server.server_port}/a.csv", "sha256": hashlib.sha256(b"right").hexdigest()}
    monkeypatch.setitem(downloads.PINNED, "a.csv", pin)
    monkeypatch.setattr(downloads, "user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.delenv("CAUSAL_ETL_CORPORA", raising=False)
    yield tmp_path / "a.csv"
    server.shutdown()


def test_only_a_download_with_the_pinned_hash_is_kept(served):
    with pytest.raises(ModelError, match="404"):
        downloads.corpus_file("a.csv")
    served.write_bytes(b"wrong")
    with pytest.raises(ModelError, match="checksum"):
        downloads.corpus_file("a.csv")
    served.write_bytes(b"right")
    assert downloads.corpus_file("a.csv").read_bytes() == b"right"
    served.unlink()
    assert downloads.corpus_file("a.csv").read_bytes() == b"right"


def test_open_text_is_made_from_its_upstream_archive(served, monkeypatch):
    minutes = b"Present: a list.\nThe information  reviewed showed growth.\nVotes for this action: all."
    with tarfile.open(served, "w:gz") as archive:
        member = tarfile.TarInfo("repository-1234/data/raw_data/meeting_minutes/20010131.txt")
        member.size = len(minutes)
        archive.addfile(member, io.BytesIO(minutes))
    monkeypatch.setitem(open_text.SOURCES, "fomc-minutes", downloads.PINNED["a.csv"])
    assert open_text.bodies.__wrapped__("fomc-minutes") == {"20010131": "The information reviewed showed growth. "}
    open_text.check("fomc-minutes", ["right"])
    with pytest.raises(ModelError, match="checksum"):
        open_text.check("fomc-minutes", ["wrong"])


def test_wikinews_is_cleaned_as_it_was_for_labelling(corpora, shared):
    made = dict(open_text.READERS["wikinews-economy"](shared / "open-text/economy.rda"))
    assert open_text.bodies("wikinews-economy").items() <= made.items()


def test_real_sentences_are_rebuilt_exactly(corpora, shared):
    rows = map(json.loads, (shared / "labels/stated-real.jsonl").read_text().splitlines())
    assert [example.text for example in stated_examples("dev")] == [r["text"] for r in rows if r["split"] == "dev"]


def test_the_articles_labels_land_on_the_words_that_the_sentences_labels_do(corpora):
    """The two were labelled apart, and share some sentences."""

    def quoted(examples):
        return {(one.cause.of(each.text), one.effect.of(each.text)) for each in examples for one in each.stated}

    assert len(stated_articles()) == 119
    assert len(quoted(stated_articles()) & quoted(stated_examples("dev"))) > 150


def test_no_dev_text_is_trained_on(corpora):
    held_out = [*stated_examples("dev"), *passage_examples("dev"), *cnc_examples("dev")]
    dev = {key for example in held_out if len(key := fingerprint(example.text)) >= 30}
    for name, examples in DATASETS.items():
        assert not dev & {fingerprint(example.text) for example in examples()}, name


@pytest.mark.parametrize(
    ("relation", "complaint"),
    [
        ({"cause": [0, 5]}, "'effect' is missing"),
        ({"cause": [0, 5], "effect": [3, 9]}, "overlaps"),
        ({"cause": [0, 5], "effect": [6, 99]}, "outside the text"),
        ({"cause": [0, 5], "effect": [6, 9], "role": "boss"}, "role cannot be 'boss'"),
    ],
)
def test_a_bad_label_is_named_by_line(tmp_path, relation, complaint):
    (tmp_path / "mine.jsonl").write_text("\n" + json.dumps({"text": "Rates hit sales", "relations": [relation]}))
    with pytest.raises(ModelError, match=f"line 2: .*{complaint}"):
        list(read_labelled(tmp_path / "mine.jsonl"))
