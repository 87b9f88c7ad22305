"""Saved lists of the entities and topics that someone follows. Bad input raises `UserError`."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from sqlalchemy import Connection, TextClause, text
from sqlalchemy.exc import IntegrityError

from causal_etl.analysis.suggestions import resolve
from causal_etl.errors import UserError

LONGEST_NAME = 100

_ADDRESS = re.compile(r"[\w.+'-]{1,64}@[a-z\d.-]{1,255}", re.ASCII | re.IGNORECASE)
_ALL = text("SELECT watch_list_id, name, members, recipients FROM causal.watch_lists ORDER BY lower(name)")
_CREATE = text("INSERT INTO causal.watch_lists (name) VALUES (:name) RETURNING watch_list_id")
_DELETE = text("DELETE FROM causal.watch_lists WHERE watch_list_id = :id RETURNING watch_list_id")
_UPDATE = text("""
    UPDATE causal.watch_lists SET
        name = coalesce(:name, name),
        recipients = coalesce(CAST(:recipients AS text[]), recipients),
        members = coalesce(
            CAST(:members AS text[]),
            CASE WHEN :added <> ALL(members) AND :added IS NOT NULL THEN array_append(members, :added) END,
            array_remove(members, :removed)
        )
    WHERE watch_list_id = :id RETURNING watch_list_id
""")
_UNCHANGED = dict.fromkeys(("name", "recipients", "members", "added", "removed"))


class WatchList(NamedTuple):
    id: int
    name: str
    members: tuple[str, ...]
    recipients: tuple[str, ...]


def all_lists(connection: Connection) -> list[WatchList]:
    return [WatchList(id_, name, tuple(members), tuple(to)) for id_, name, members, to in connection.execute(_ALL)]


def find(connection: Connection, watch_list_id: int) -> WatchList | None:
    return next((one for one in all_lists(connection) if one.id == watch_list_id), None)


def create(connection: Connection, name: str) -> int:
    return _write(connection, _CREATE, name=_checked(name))


def save(connection: Connection, name: str, members: Iterable[str]) -> int:
    """Give the list of this name these ids as its members, and make it if it is new."""
    existing = (one.id for one in all_lists(connection) if one.name.lower() == _checked(name).lower())
    watch_list_id = next(existing, None) or create(connection, name)
    return _write(connection, _UPDATE, id=watch_list_id, members=list(members))


def rename(connection: Connection, watch_list_id: int, name: str) -> None:
    _write(connection, _UPDATE, id=watch_list_id, name=_checked(name))


def delete(connection: Connection, watch_list_id: int) -> None:
    _write(connection, _DELETE, id=watch_list_id)


def add_member(connection: Connection, watch_list_id: int, typed: str) -> str:
    """By id, ticker or name. Returns the id."""
    member = resolve(connection, typed).id
    _write(connection, _UPDATE, id=watch_list_id, added=member)
    return member


def remove_member(connection: Connection, watch_list_id: int, member: str) -> None:
    _write(connection, _UPDATE, id=watch_list_id, removed=member.replace("\0", ""))


def set_recipients(connection: Connection, watch_list_id: int, addresses: Iterable[str]) -> None:
    recipients = list(dict.fromkeys(address.strip() for address in addresses if address.strip()))
    for address in recipients:
        if not _ADDRESS.fullmatch(address):
            raise UserError(f"{address[:100]!r} is not an email address.")
    _write(connection, _UPDATE, id=watch_list_id, recipients=recipients)


def _checked(name: str) -> str:
    name = " ".join(name.split())
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise UserError(f"A watch list needs a name of 1 to {LONGEST_NAME} printable characters.")
    return name


def _write(connection: Connection, statement: TextClause, **values: Any) -> int:
    try:
        with connection.begin_nested():
            watch_list_id: int | None = connection.scalar(statement, _UNCHANGED | values)
    except IntegrityError as error:
        raise UserError(f"There is already a watch list called {values['name']}.") from error
    if watch_list_id is None:
        raise UserError("There is no such watch list. It may have just been deleted.")
    return watch_list_id
