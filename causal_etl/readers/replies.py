"""The body of an HTTP reply under a line that names its charset, which the raw store would otherwise forget."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import NamedTemporaryFile

from causal_etl.documents import Document, Rejected
from causal_etl.readers import formats
from causal_etl.readers.file import InputFile
from causal_etl.readers.limits import Unreadable


def note_charset(body: Path, charset: str | None) -> None:
    """UTF-8 needs no note, so most files are stored exactly as they came."""
    if charset and re.fullmatch(r"(?!utf-?8)[\w.:-]{1,40}", charset, re.I | re.A):
        body.write_bytes(formats.CHARSET_MAGIC + f"{charset}\n".encode() + body.read_bytes())


def read(file: InputFile) -> Iterator[Document | Rejected]:
    if file.charset:
        raise Unreadable("damaged", "The file is a damaged copy of one from the raw store.")
    with file.path.open("rb") as stream, NamedTemporaryFile() as body:
        charset = stream.readline(100).removeprefix(formats.CHARSET_MAGIC).decode(errors="replace").strip()
        shutil.copyfileobj(stream, body)
        body.flush()
        yield from formats.read(
            Path(body.name), name=file.name, options=file.options, charset=charset or "utf-8", on_unread=file.on_unread
        )
