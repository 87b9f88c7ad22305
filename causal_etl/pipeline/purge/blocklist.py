"""Keeps purged records out of the warehouse, and out of the raw files that they share with others."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from sqlalchemy import Connection, text

from causal_etl import settings
from causal_etl.documents import Record, Rejected
from causal_etl.pipeline.purge import ledger
from causal_etl.pipeline.purge.rules import Rule
from causal_etl.raw_store import open_raw_store
from causal_etl.readers.envelope import extend_envelope, write_envelope
from causal_etl.warehouse.files import Reading
from causal_etl.warehouse.identity.keys import global_identity, identify

_REPLACE = text("UPDATE causal.files SET raw_hash = :new, purged_at = now() WHERE raw_hash = :old")


def mark(key: str, text_hash: str, global_id: str | None) -> str:
    """A global id names one document in all its revisions. A file and an id may later hold an unrelated text."""
    return global_identity(global_id) if global_id else key + text_hash


@dataclass(frozen=True, slots=True)
class Blocklist:
    session: Connection
    rules: Sequence[Rule]
    purged_among: Callable[[list[str]], Collection[str]]

    @classmethod
    def load(cls, session: Connection) -> Self:
        """The purges in force. No other starts until the session closes, so none can miss what it loads."""
        ledger.hold_off_purges(session)
        return cls(session, ledger.rules(session), lambda marks: ledger.purged_among(session, marks))

    def allowed(self, reading: Reading, records: list[Record]) -> list[Record]:
        marks = [_mark_of(record, reading) for record in records]
        purged = self.purged_among(marks)
        return [
            record
            for record, its_mark in zip(records, marks, strict=True)
            if its_mark not in purged and not self.names(reading.source, record)
        ]

    def screen(
        self, reading: Reading, raw_hash: str, parts: Iterable[list[Record]]
    ) -> Iterator[tuple[list[Record], int]]:
        """Each part's allowed records, and how many were not. If any were not, the rest replace the raw file."""
        if not self.rules:
            yield from ((part, 0) for part in parts)
            return
        with TemporaryDirectory() as folder:
            remains, dropped = Path(folder, "remains"), False
            write_envelope(remains, [])
            for part in parts:
                kept = self.allowed(reading, part)
                extend_envelope(remains, kept)
                dropped |= len(kept) < len(part)
                yield kept, len(part) - len(kept)
            if dropped:
                self._replace(raw_hash, remains)

    def names(self, source: str, record: Record) -> bool:
        content = record.content or record.excerpt if isinstance(record, Rejected) else ""
        return any(rule.matches(source, record.publisher, record.url, content) for rule in self.rules)

    def _replace(self, old: str, remains: Path) -> None:
        store = open_raw_store(settings.raw_store())
        new = store.put(remains)
        store.delete(old)  # before the pointer moves, or a crash would leave bytes that no purge could find
        self.session.execute(_REPLACE, {"old": old, "new": new})


def _mark_of(record: Record, reading: Reading) -> str:
    if isinstance(record, Rejected):
        return ""
    incoming = identify(record, reading)
    return mark(incoming.key, incoming.text_hash, record.global_id)
