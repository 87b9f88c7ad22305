"""What a record says about which document it is."""

import hashlib
import json
import re
from typing import NamedTuple

from causal_etl.documents import Document
from causal_etl.warehouse.files import Reading

_HEADLINE_SUFFIX = re.compile(r"#[0-9a-f]{16}$")  # the table readers add it to a URL that several rows share
_SMALL_NUMBER = re.compile(r"#?\d{1,4}")


class Incoming(NamedTuple):
    document: Document
    reading: Reading
    key: str  # texts with one key may be revisions of one document
    identity: str
    text_hash: str
    repeated: bool = False  # its file has already given this record

    @property
    def has_no_id(self) -> bool:
        return self.document.numbered and not self.document.global_id

    @property
    def has_lasting_id(self) -> bool:
        return bool(self.document.global_id) or not (
            self.has_no_id or is_reused(self.document.id, self.document.position)
        )


def identify(document: Document, reading: Reading) -> Incoming:
    """With the identity that it gets if its key is new to the warehouse."""
    text_hash = sha256(document.text)
    if document.global_id:
        key = global_key(document.global_id)
        return Incoming(document, reading, key, global_identity(document.global_id), text_hash)
    # A row number changes hands when rows are added.
    key = sha256(json.dumps([reading.origin, text_hash if document.numbered else document.id]))[:32]
    return Incoming(document, reading, key, key, text_hash)


def global_key(global_id: str) -> str:
    return sha256(link_of(global_id))[:32]


def global_identity(global_id: str) -> str:
    return sha256(json.dumps([global_id]))[:32]


def link_of(global_id: str) -> str:
    return _HEADLINE_SUFFIX.sub("", global_id)


def is_shared(global_id: str | None) -> bool:
    return bool(global_id and _HEADLINE_SUFFIX.search(global_id))


def is_reused(external_id: str, position: str) -> bool:
    """Whether an id is of a kind that tomorrow's file gives out again: a small number, or the file's own name."""
    return external_id.startswith("#") or bool(_SMALL_NUMBER.fullmatch(external_id)) or position.endswith("file")


def may_become(old: str | None, new: str | None) -> bool:
    """Whether a row's global id allows it to be the same row: it was missing, cut short or is the same."""
    return old is None or (new is not None and link_of(new).startswith(link_of(old)))


def sha256(value: str) -> str:
    return hashlib.sha256(value.encode(errors="surrogatepass")).hexdigest()
