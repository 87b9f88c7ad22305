"""Noticing the records of one file that repeat an earlier one's id."""

import sqlite3
from dataclasses import replace

from causal_etl.warehouse.identity.keys import Incoming
from causal_etl.warehouse.identity.likeness import Version, same_article

_OPENING = 500  # enough of a text to tell whether another is a version of it

_CREATE = """
    CREATE TABLE texts (key, text_hash, time, PRIMARY KEY (key, text_hash, time)) WITHOUT ROWID;
    CREATE TABLE ids (identity, time, text_hash, opening, PRIMARY KEY (identity, time));
"""
_ADD_TEXT = "INSERT OR IGNORE INTO texts VALUES (?, ?, ?)"
_ADD_ID = "INSERT OR IGNORE INTO ids VALUES (?, ?, ?, ?)"
_FIRST = "SELECT text_hash, opening FROM ids WHERE identity = ? AND time = ?"


class SeenIds:
    """Kept in a nameless SQLite database, which spills to disk, so that memory stays flat."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.executescript(_CREATE)

    def add(self, incoming: Incoming) -> tuple[Incoming, str | None]:
        """The record as it should be loaded, and the hash of any earlier version with the same id and dates."""
        dated = "" if incoming.has_lasting_id else str(incoming.document.published_at)
        is_new = self._database.execute(_ADD_TEXT, [incoming.key, incoming.text_hash, dated]).rowcount
        return incoming._replace(repeated=not is_new), None if incoming.has_no_id else self._rival(incoming)

    def close(self) -> None:
        self._database.close()

    def _rival(self, incoming: Incoming) -> str | None:
        document = incoming.document
        key = [incoming.identity, f"{document.published_at} {document.updated_at}"]
        opening = document.text[:_OPENING]
        if self._database.execute(_ADD_ID, [*key, incoming.text_hash, opening.encode(errors="replace")]).rowcount:
            return None
        text_hash, first = self._database.execute(_FIRST, key).fetchone()
        own = replace(Version.of(document), text=opening, title=None)
        other = replace(own, text=first.decode())
        is_rival = text_hash != incoming.text_hash and same_article(other, own, lasting_id=incoming.has_lasting_id)
        return text_hash if is_rival else None
