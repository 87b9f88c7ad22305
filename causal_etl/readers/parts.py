"""A file inside a message or a crawl: an attachment, or a captured page."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import NamedTemporaryFile

from causal_etl.documents import Document, Rejected
from causal_etl.readers import formats
from causal_etl.readers.articles import dated
from causal_etl.readers.dates import Moment
from causal_etl.readers.file import InputFile


@contextmanager
def part_of(file: InputFile, content: bytes, name: str, charset: str | None) -> Iterator[InputFile]:
    with NamedTemporaryFile() as copy:
        copy.write(content)
        copy.flush()
        yield file.member(Path(copy.name), name, charset)


def read_part(part: InputFile, *, id: str, position: str, known_at: Moment | None) -> Iterator[Document | Rejected]:
    """What the part holds. A document that does not date itself is dated when it was sent or captured."""
    for item in formats.read_file(part):
        place = position if item.position == "file" else f"{position}, {item.position}"
        if isinstance(item, Rejected):
            yield replace(item, position=place, url=item.url or part.url)
            continue
        if not item.published_at:
            item = dated(item, known_at)
        yield replace(item, position=place, id=id if item.id == part.basename else f"{id}/{item.id}")
