"""The public corpora: fetched from pinned URLs, or taken from a local folder, and always checked by hash."""

import csv
import hashlib
import json
import os
from pathlib import Path

import httpx
from platformdirs import user_cache_path

from causal_models.checksums import sha256
from causal_models.errors import ModelError

PINNED: dict[str, dict[str, str]] = json.loads(Path(__file__).with_name("corpora.json").read_text("utf-8"))


def corpus_path(name: str) -> Path:
    """Where a file is, or is to be kept."""
    local = os.environ.get("CAUSAL_ETL_CORPORA")
    return (Path(local).expanduser() if local else user_cache_path("causal-etl") / "corpora") / name


def corpus_file(name: str) -> Path:
    path, url, checksum = corpus_path(name), PINNED[name]["url"], PINNED[name]["sha256"]
    if not path.exists():
        content = download(url)
        if hashlib.sha256(content).hexdigest() != checksum:
            raise ModelError(f"The download of {url} does not match its pinned checksum.")
        keep(path, content)
    if sha256(path) != checksum:
        raise ModelError(f"{path} does not match its pinned checksum. Fetch it again from {url}")
    return path


def download(url: str) -> bytes:
    if local := os.environ.get("CAUSAL_ETL_CORPORA"):
        raise ModelError(f"{local} lacks the corpus from {url}. Put it there, or unset CAUSAL_ETL_CORPORA to fetch it.")
    try:
        return httpx.get(url, follow_redirects=True, timeout=60).raise_for_status().content
    except httpx.HTTPError as error:
        raise ModelError(f"Could not download {url} ({error}). CAUSAL_ETL_CORPORA can name a local copy.") from error


def keep(path: Path, content: bytes) -> None:
    """A run that is cut short leaves no half of a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(f".{os.getpid()}.part")
    partial.write_bytes(content)
    partial.replace(path)


def read_rows(path: Path, delimiter: str) -> list[dict[str, str]]:
    """A shared task's file. FinCausal puts a space after each separator."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter, skipinitialspace=True))
