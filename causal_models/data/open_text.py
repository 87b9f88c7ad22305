"""Openly licensed text that the project has labelled: Wikinews, the FOMC's minutes and the Beige Book.

The labels' offsets count in the bodies made here, so any change to the cleaning must keep the pinned checksums.
"""

import gzip
import hashlib
import html
import json
import re
import tarfile
import warnings
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from causal_models.data.corpora import corpus_path, download, keep
from causal_models.errors import ModelError

SOURCES: dict[str, dict[str, str]] = json.loads(Path(__file__).with_name("open_text.json").read_text("utf-8"))


@cache
def bodies(corpus: str) -> dict[str, str]:
    """Each document's text by its id. It is made from the upstream files once, and kept beside the other corpora."""
    path = corpus_path(f"open-text/{corpus}.jsonl.gz")
    if not path.exists():
        with TemporaryDirectory() as folder:
            upstream = Path(folder, "upstream.rda" if corpus == "wikinews-economy" else "upstream.tar.gz")
            upstream.write_bytes(download(SOURCES[corpus]["url"]))
            lines = (json.dumps({"id": key, "body": body}) + "\n" for key, body in READERS[corpus](upstream))
            keep(path, gzip.compress("".join(lines).encode()))
    return {row["id"]: row["body"] for row in map(json.loads, gzip.decompress(path.read_bytes()).splitlines())}


def check(corpus: str, sentences: list[str]) -> None:
    """The labelled sentences are what is pinned, since GitHub does not promise the bytes of its archives."""
    if hashlib.sha256("\n".join(sentences).encode()).hexdigest() != SOURCES[corpus]["sha256"]:
        path = corpus_path(f"open-text/{corpus}.jsonl.gz")
        raise ModelError(f"The labelled sentences of {path} do not match their pinned checksum. Remove it and retry.")


def _wikinews(path: Path) -> Iterator[tuple[str, str]]:
    import rdata

    with warnings.catch_warnings(action="ignore"):  # of R classes that do not matter here
        articles: Mapping[str, list[str]] = rdata.read_rda(path)["economy"]["text"]
    return ((str(key), _without_wiki_markup("\n".join(parts))) for key, parts in articles.items())


def _without_wiki_markup(text: str) -> str:
    text = html.unescape(html.unescape(re.sub(r"</?(text|title)[^>]*>", "", text)))
    text = re.sub(r"'{2,}", "", re.sub(r"<[^>]{0,200}>", "", text))
    text = re.split(r"==\s*(Sources?|Related|External|References|See also|Sister)", text)[0]
    text = re.sub(r"[:]?\*+", "\n", re.sub(r"=+[^=]{1,80}=+", "\n", text))
    text = re.sub(r" +([,.;:)]|'s\b)", r"\1", text)
    text = re.sub(r"[ \xa0]+", " ", re.sub(r'([.!?]"?)  +(?=[A-Z"])', r"\1\n", text))
    paragraphs = (paragraph.strip() for paragraph in text.split("\n"))
    return "\n".join(one for one in paragraphs if len(one.split()) >= 6 and not re.search(r"[{}|\[\]]|http|,,", one))


def _text_files(folder: str, path: Path) -> Iterator[tuple[str, str]]:
    with tarfile.open(path) as archive:
        for member in archive:
            if f"/{folder}/" in member.name and member.name.endswith(".txt") and (file := archive.extractfile(member)):
                yield PurePosixPath(member.name).stem, " ".join(file.read().decode(errors="replace").split())


def _fomc_minutes(path: Path) -> Iterator[tuple[str, str]]:
    """The review of the economy, without the attendance list and the votes."""
    for day, text in _text_files("data/raw_data/meeting_minutes", path):
        if start := re.search(r"Staff Review of the Economic Situation|The information reviewed", text):
            ends = r"At the conclusion of the discussion|Votes? for this action|Voting for this action"
            yield day, re.split(ends, text[start.start() :])[0]


READERS: dict[str, Callable[[Path], Iterator[tuple[str, str]]]] = {
    "wikinews-economy": _wikinews,
    "fomc-minutes": _fomc_minutes,
    "beige-book": partial(_text_files, "txt"),
}
