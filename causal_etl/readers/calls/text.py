"""A text file of one transcript, or of several joined end to end."""

from collections.abc import Iterator
from itertools import pairwise

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.articles import article
from causal_etl.readers.calls.cover import company_in, held_at
from causal_etl.readers.calls.speakers import speaker_named
from causal_etl.readers.calls.transcript import RULE, as_call
from causal_etl.readers.file import InputFile
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.text import normalise, one_line


def read(file: InputFile) -> Iterator[Document | Rejected]:
    limits.check_size(file.size, limits.TEXT_BYTES, "a text file")
    with file.open() as stream:
        lines = RULE.sub("", stream.read()).split("\n")
    starts = _starts([line.strip() for line in lines], file)
    for number, (start, end) in enumerate(pairwise([0, *starts[1:], len(lines)]), start=1):
        position = f"call {number}" if len(starts) > 1 else "file"
        try:
            yield _call(lines[start:end], number if len(starts) > 1 else file.basename, position, file)
        except Unreadable as error:
            yield error.at(position)


def _starts(lines: list[str], file: InputFile) -> list[int]:
    """The titles that have a date under them. One that comes again is a page's header."""
    found: dict[tuple[str, object], int] = {}
    for index, line in enumerate(lines):
        if company_in(line):
            dates = (held_at(below, file.options) for below in lines[index : index + 4])
            if (held := next(filter(None, dates), None)) and index > max(found.values(), default=-99) + 5:
                found.setdefault((line, held), index)
    return list(found.values())


def _call(lines: list[str], id: str | int, position: str, file: InputFile) -> Document:
    top = [text for line in lines[:40] if (text := one_line(line))]
    title = next((line for line in top if company_in(line)), top[0] if top and not _opens_turn(top[0]) else None)
    call = article(
        id=id,
        position=position,
        title=title,
        body=normalise("\n".join(_spaced(lines, title))),
        url=file.url,
        publisher=file.options.publisher,
    )
    return as_call(call, file.options)


def _opens_turn(line: str) -> bool:
    return bool(speaker_named(line.partition(": ")[0]))


def _spaced(lines: list[str], title: str | None) -> Iterator[str]:
    """With a blank line around each label, or in wrapped text a long one would be joined to the speech."""
    above = ""
    for line in lines:
        text = " ".join(line.split())
        may_open = len(above) < 40 or above.endswith((".", "?", "!", "]", ")"))
        if text == title or (may_open and speaker_named(text)):
            yield f"\n{text}\n"
            above = ""
        else:
            yield f"\n{line}" if may_open and ": " in text and _opens_turn(text) else line
            above = text
