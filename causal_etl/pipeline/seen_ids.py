"""Noticing the records of one file that repeat an earlier one's id."""

import sqlite3

from causal_etl.warehouse.documents import Incoming

_CREATE = "CREATE TABLE seen (identity, time, text_hash, place, PRIMARY KEY (identity, time)) WITHOUT ROWID"
_FIND = "SELECT text_hash, place FROM seen WHERE identity = ? AND time = ?"
_ADD = "INSERT INTO seen SELECT ?1, ?2, ?3, count(*) FROM seen WHERE identity = ?1"


class SeenIds:
    """Kept in a nameless SQLite database, which spills to disk, so that memory stays flat."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.execute(_CREATE)

    def add(self, incoming: Incoming) -> tuple[Incoming, bool]:
        """The record as it should be loaded, and False if another text already has its id and update time."""
        document = incoming.document
        has_no_id = document.numbered and not document.global_id
        key = [incoming.identity, str(document.published_at if has_no_id else document.updated_at)]
        earlier = self._database.execute(_FIND, key).fetchone()
        if not earlier:
            self._database.execute(_ADD, [*key, incoming.text_hash])
        text_hash, place = earlier or self._database.execute(_FIND, key).fetchone()
        # One headline on two dates is two documents. They are told apart by order, so that a date can be corrected.
        identity = f"{incoming.identity}-{place}" if has_no_id and place else incoming.identity
        return incoming._replace(identity=identity, repeated=bool(earlier)), text_hash == incoming.text_hash

    def close(self) -> None:
        self._database.close()
