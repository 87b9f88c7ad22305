"""A mailbox in one file, a message at a time."""

import re
from collections.abc import Iterator

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.file import InputFile
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.mail.message import read_message

# The standard library's `mailbox` starts a message at any line that opens with "From ", as prose may.
_SEPARATOR = re.compile(rb"(\xef\xbb\xbf)?From (\S* +(\w{3},? .*\d:\d\d.*)|-?|\S+@\S+|MAILER-DAEMON)\s*$")
_ESCAPED = re.compile(rb">+From ")


def read(file: InputFile) -> Iterator[Document | Rejected]:
    seen: set[str] = set()  # a mailbox has a copy of a message for each folder or recipient
    for number, content in enumerate(_messages(file), start=1):
        try:
            limits.check_size(len(content), limits.TEXT_BYTES, "one message")
            for item in read_message(bytes(content), number, f"message {number}", file):
                if isinstance(item, Rejected) or (key := f"{item.id} {hash(item.text)}") not in seen:
                    yield item
                if isinstance(item, Document):
                    seen.add(key)
        except Unreadable as error:
            yield error.at(f"message {number}")


def _messages(file: InputFile) -> Iterator[bytearray]:
    """Each message, cut off just past the size limit so that none can fill the memory."""
    content = bytearray()
    with file.path.open(encoding="latin-1") as stream:  # the same bytes, with any kind of line end
        while line := stream.readline(limits.MB).encode("latin-1"):
            if _SEPARATOR.match(line[:200]):
                if content.strip():
                    yield content
                content = bytearray()
            elif len(content) <= limits.TEXT_BYTES:
                content += line[1:] if _ESCAPED.match(line) else line
    yield content
