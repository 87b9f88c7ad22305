"""The product's own format, for records that have no file to themselves.

A magic line, then one record a line as JSON. It holds what a purge leaves of a file, or one feed entry; an entry
may be followed by a blank line and the page that it links to, as received.
"""

import shutil
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, takewhile
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import BinaryIO

from pydantic import TypeAdapter, ValidationError

from causal_etl.documents import Document, Rejected
from causal_etl.readers import formats
from causal_etl.readers.articles import article
from causal_etl.readers.file import InputFile
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.text.overlap import key_words

_RECORD: TypeAdapter[Document | Rejected] = TypeAdapter(Document | Rejected)


def write_envelope(target: Path, records: Iterable[Document | Rejected], page: Path | None = None) -> None:
    target.write_bytes(formats.ENVELOPE_MAGIC)
    extend_envelope(target, records, page)


def extend_envelope(target: Path, records: Iterable[Document | Rejected], page: Path | None = None) -> None:
    with target.open("ab") as stream:
        stream.writelines(_RECORD.dump_json(record, exclude_defaults=True) + b"\n" for record in records)
        if page:
            stream.write(b"\n" + page.read_bytes())


def read(file: InputFile) -> Iterator[Document | Rejected]:
    with file.path.open("rb") as stream:
        stream.readline()
        for line in takewhile(bytes.strip, stream):
            try:
                record = _RECORD.validate_json(line)
            except ValidationError:
                raise Unreadable("damaged", "The file is a damaged copy of one from the raw store.") from None
            if isinstance(record, Document) and stream.peek(1).startswith(b"\n"):
                stream.readline()
                record = _with_page(record, stream, file)
            yield record


def _with_page(entry: Document, stream: BinaryIO, file: InputFile) -> Document:
    """The entry with its page's text, unless the page is a paywall, a consent form or unreadable."""
    with NamedTemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        copy.flush()
        # A page is never taken for an envelope, which could nest without end.
        nested = Path(copy.name).read_bytes().startswith(formats.ENVELOPE_MAGIC)
        records = () if nested else formats.read(Path(copy.name), name=entry.url, options=file.options)
        found = [record for record in islice(records, 2) if isinstance(record, Document)]
    if len(found) != 1 or not _tells_more(page := found[0], entry):
        return entry
    body = page.text.removeprefix(f"{page.title}\n") if entry.title else page.text
    try:
        whole = article(id="", position="", title=entry.title, body=body, url=entry.url, publisher=entry.publisher)
    except Unreadable:
        return entry
    dated = entry if entry.published_at else page
    return replace(
        entry,
        text=whole.text,
        sections=whole.sections,
        publisher=whole.publisher,
        published_at=dated.published_at,
        published_precision=dated.published_precision,
        zone_assumed=dated.zone_assumed or entry.zone_assumed,
    )


def _tells_more(page: Document, entry: Document) -> bool:
    told, on_page = key_words(entry.text), key_words(page.text)
    return len(page.text) > len(entry.text) and 2 * len(told & on_page) >= len(told)
