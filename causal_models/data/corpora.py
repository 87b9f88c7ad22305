"""The public corpora: fetched from pinned URLs, or taken from a local folder, and always checked by hash."""

import csv
import json
import os
from pathlib import Path

import httpx
from platformdirs import user_cache_path

from causal_models.checksums import sha256
from causal_models.errors import ModelError

PINNED: dict[str, dict[str, str]] = json.loads(Path(__file__).with_name("corpora.json").read_text("utf-8"))


def corpus_file(name: str) -> Path:
    local = os.environ.get("CAUSAL_ETL_CORPORA")
    path = (Path(local).expanduser() if local else user_cache_path("causal-etl") / "corpora") / name
    if not path.exists():
        if local:
            raise ModelError(f"{path} is missing. Put it there, or unset CAUSAL_ETL_CORPORA to download it.")
        _download(PINNED[name]["url"], path, PINNED[name]["sha256"])
    if sha256(path) != PINNED[name]["sha256"]:
        raise ModelError(f"{path} does not match its pinned checksum. Fetch it again from {PINNED[name]['url']}")
    return path


def _download(url: str, path: Path, checksum: str) -> None:
    try:
        response = httpx.get(url, follow_redirects=True, timeout=60).raise_for_status()
    except httpx.HTTPError as error:
        raise ModelError(f"Could not download {url} ({error}). CAUSAL_ETL_CORPORA can name a local copy.") from error
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(f".{os.getpid()}.part")
    partial.write_bytes(response.content)
    if sha256(partial) != checksum:
        partial.unlink()
        raise ModelError(f"The download of {url} does not match its pinned checksum.")
    partial.replace(path)


def read_rows(path: Path, delimiter: str) -> list[dict[str, str]]:
    """A shared task's file. FinCausal puts a space after each separator."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter, skipinitialspace=True))
