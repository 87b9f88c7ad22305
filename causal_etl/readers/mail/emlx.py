"""A message as Apple Mail stores it: its length, the message, and then the program's own notes."""

from collections.abc import Iterator

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.file import InputFile
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.mail.message import read_message


def read(file: InputFile) -> Iterator[Document | Rejected]:
    limits.check_size(file.size, limits.TEXT_BYTES, "one message")
    length, _, content = file.path.read_bytes().partition(b"\n")
    if len(content) < int(length):
        raise Unreadable("damaged", "The message ends early. Save it again.")
    return read_message(content[: int(length)], file.basename, "file", file)
