"""A file on its way to a reader: its bytes, its text and the name it came with."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TextIO

from charset_normalizer import from_bytes
from charset_normalizer.utils import any_specified_encoding, iana_name

from causal_etl.documents import Unread
from causal_etl.readers import limits
from causal_etl.readers.options import ReadOptions

_UNICODE = ["utf_8", "utf_16", "utf_32"]
_HEAD = limits.MB // 4
_MOST_REPORTS = 20
_NOT_ASCII = bytes(range(128, 256))


@dataclass(frozen=True)
class InputFile:
    path: Path
    name: str  # the original file name or URL
    options: ReadOptions
    charset: str | None = None  # as an HTTP reply or a mail's header declared it
    on_unread: Callable[[Unread], object] | None = None
    depth: int = 0  # how many files it is inside
    _reported: set[str] = field(default_factory=set, repr=False)

    def report_unread(self, name: str, detail: str) -> None:
        """Says that a field or a part was left out. Only the first report of each is passed on."""
        if self.on_unread and name not in self._reported and len(self._reported) < _MOST_REPORTS:
            self._reported.add(name)
            self.on_unread(Unread(field=limits.storable(name, 100), detail=limits.storable(detail, 500)))

    def member(self, path: Path, name: str, charset: str | None = None) -> "InputFile":
        """A file that was inside this one."""
        return replace(self, path=path, name=name, charset=charset, depth=self.depth + 1)

    @property
    def url(self) -> str | None:
        return self.name if self.name.startswith(("http://", "https://")) else None

    @property
    def basename(self) -> str:
        return PurePosixPath(self.name.partition("?")[0] if self.url else self.name).name

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.basename).suffix.lower()

    @property
    def size(self) -> int:
        return self.path.stat().st_size

    @cached_property
    def head(self) -> str:
        """Enough of the text to tell its format by."""
        with self.open() as stream:
            return stream.read(_HEAD)

    def open(self) -> TextIO:
        return self.path.open(encoding=self._encoding, errors="replace")

    def lines(self) -> Iterator[str]:
        """Each line, cut off just past the size limit so that none can fill the memory. Refuse one that long."""
        with self.open() as stream:
            while line := stream.readline(limits.TEXT_BYTES + 1):
                yield line
                while line and not line.endswith("\n"):
                    line = stream.readline(limits.MB)

    @cached_property
    def _encoding(self) -> str:
        declared = self._declared_encoding()
        candidates = [*_UNICODE, declared or "cp1252"]  # what English is saved in, when it is not Unicode
        match = from_bytes(self._sample(), cp_isolation=candidates, threshold=10, preemptive_behaviour=False).best()
        name = self.options.encoding or (match.encoding if match else "utf_8")
        return "utf_8_sig" if name == "utf_8" else name

    def _declared_encoding(self) -> str | None:
        with self.path.open("rb") as stream:
            top = stream.read(_HEAD).lstrip()
        stated = (any_specified_encoding(top, search_zone=zone) for zone in (8192, _HEAD) if top[:1] == b"<")
        declared = self.charset or next(filter(None, stated), None)
        name = iana_name(declared or "ascii", strict=False)
        return None if name.startswith(("utf", "ascii", "latin_1")) else name  # as browsers do, Latin-1 means cp1252

    def _sample(self) -> bytes:
        """The first block that is not plain ASCII, ending on a whole character."""
        with self.path.open("rb") as stream:
            while (block := stream.read(limits.MB)) and block.isascii():
                pass
        return block.rstrip(_NOT_ASCII) if len(block) == limits.MB else block
