"""Unpacks gzip, bzip2, xz, Zstandard, zip and tar, whole, before any record in them is read."""

import bz2
import gzip
import lzma
import re
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from io import BufferedIOBase
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.file import InputFile
from causal_etl.readers.limits import Unreadable

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Stream = IO[bytes] | BufferedIOBase

_LONG_WINDOW = {zstd.DecompressionParameter.window_log_max.value: 31}  # as `zstd --long=31` packs large dumps
_COMPRESSED: dict[bytes, Callable[[Path], Stream]] = {
    b"\x1f\x8b\x08": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7z": lzma.open,
    b"\x28\xb5\x2f": partial(zstd.ZstdFile, options=_LONG_WINDOW),
    b"\x50\x2a\x4d": partial(zstd.ZstdFile, options=_LONG_WINDOW),  # pzstd opens with a frame to skip
}
_DAMAGE = (
    EOFError,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
    zipfile.BadZipFile,
    tarfile.TarError,
    NotImplementedError,
)
_HIDDEN = re.compile(r"(^|/)(\.(?!\.?/)|__MACOSX)")  # not "./" or "../"


def is_archive(file: InputFile, magic: bytes) -> bool:
    if magic.startswith(b"PK\x03\x04"):
        return {"[Content_Types].xml", "mimetype"}.isdisjoint(_names_in(file))  # else an office file
    return magic[:3] in _COMPRESSED or magic[257:262] == b"ustar"


def is_word_file(file: InputFile) -> bool:
    return any(name.startswith("word/") for name in _names_in(file))


def check_unpacked(size: int, file: InputFile) -> None:
    limits.check_size(size, limits.FILE_BYTES, "an unpacked file")
    if size > max(limits.TEXT_BYTES, file.size * limits.UNPACK_RATIO):
        raise Unreadable(
            "too_large", f"The file unpacks to over {limits.UNPACK_RATIO} times its size. If it is real, unpack it."
        )


def read(
    file: InputFile, magic: bytes, read_member: Callable[[InputFile], Iterator[Document | Rejected]]
) -> Iterator[Document | Rejected]:
    several = magic[:3] not in _COMPRESSED
    for member in _unpacked(file, magic):
        for item in read_member(member):
            if several:
                item = replace(item, position=f"{member.name}, {item.position}")
            if several and isinstance(item, Document):
                item = replace(item, id=member.name if item.id == member.basename else f"{member.name}/{item.id}")
            yield item


def _unpacked(file: InputFile, magic: bytes) -> Iterator[InputFile]:
    size, any_member = 0, False
    try:
        for name, stream in _members(file, magic):
            with stream, NamedTemporaryFile() as copy:
                while block := stream.read(limits.MB):
                    size += len(block)
                    check_unpacked(size, file)
                    copy.write(block)
                copy.flush()
                any_member = True
                yield file.member(Path(copy.name), name)
    except (*_DAMAGE, OSError) as error:
        if getattr(error, "errno", None):  # a full disk is no fault of the file
            raise
        raise Unreadable("damaged", f"The archive is damaged or ends early ({error}). Fetch it again.") from None
    if not any_member:
        raise Unreadable("empty", "The archive holds no files, or only hidden ones.")


def _members(file: InputFile, magic: bytes) -> Iterator[tuple[str, Stream]]:
    if opener := _COMPRESSED.get(magic[:3]):
        yield re.sub(r"\.(gz|bz2|xz|zstd?)$", "", file.name, flags=re.I), opener(file.path)
    elif magic.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(file.path) as archive:
            check_unpacked(sum(entry.file_size for entry in archive.infolist()), file)
            for entry in archive.infolist():
                if entry.flag_bits & 1:
                    raise Unreadable("encrypted", "The zip file has a password. Unpack it first.")
                if not entry.is_dir() and not _HIDDEN.search(entry.filename):
                    yield entry.filename, archive.open(entry)
    else:
        with tarfile.open(file.path) as tar:
            for info in tar:
                if info.isfile() and not _HIDDEN.search(info.name) and (stream := tar.extractfile(info)):
                    yield info.name, stream


def _names_in(file: InputFile) -> list[str]:
    try:
        with zipfile.ZipFile(file.path) as archive:
            return archive.namelist()
    except _DAMAGE:
        return []
