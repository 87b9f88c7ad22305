"""Giving each incoming record the identity of the document that it repeats or revises, or else a new one."""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, text

from causal_etl.warehouse.identity.keys import Incoming, is_shared, may_become, sha256
from causal_etl.warehouse.identity.likeness import Version, likeness, same_article
from causal_etl.warehouse.identity.stored import stored_versions

_NEIGHBOURS = 3  # a key may have any number of texts, so only those published nearest to a record are compared

_SAME_TEXT = text("""
    SELECT record_key, text_hash, identity, published_at, position, file_id, raw_hash
    FROM unnest(CAST(:keys AS text[]), CAST(:hashes AS text[])) AS given (record_key, text_hash)
    JOIN causal.documents USING (record_key, text_hash) JOIN causal.files USING (file_id)
    ORDER BY document_id
""")
_SAME_TEXT_IN_FILE = text("""
    SELECT document_id, origin, text_hash, identity, external_id, global_id, position, published_at
    FROM causal.files f JOIN causal.documents USING (file_id)
    WHERE f.source = ANY (:sources) AND origin = ANY (:origins) AND file_id <> ALL (:readings) AND NOT rolling
        AND text_hash IN (SELECT unnest(CAST(:hashes AS text[])))
""")
_REKEY = text("""
    UPDATE causal.documents SET record_key = :key, global_id = :global_id, external_id = :external_id
    WHERE document_id = :document_id
""")
_NEAREST = text("""
    SELECT number - 1 AS number, near.*
    FROM unnest(CAST(:keys AS text[]), CAST(:times AS timestamptz[])) WITH ORDINALITY AS given (key, at, number),
    LATERAL (
        (
            SELECT document_id, identity, global_id, text_hash FROM causal.documents
            WHERE record_key = key AND coalesce(published_at, 'infinity') <= coalesce(at, 'infinity')
            ORDER BY coalesce(published_at, 'infinity') DESC, document_id DESC LIMIT :limit
        ) UNION ALL (
            SELECT document_id, identity, global_id, text_hash FROM causal.documents
            WHERE record_key = key AND coalesce(published_at, 'infinity') > at
            ORDER BY coalesce(published_at, 'infinity'), document_id LIMIT :limit
        )
    ) near
""")
_TAKEN = text("SELECT DISTINCT identity FROM causal.documents WHERE identity = ANY (:identities)")


class _Relative(NamedTuple):
    """Another text with the same key."""

    identity: str
    global_id: str | None
    text_hash: str
    version: Version


def match(connection: Connection, batch: Sequence[Incoming]) -> list[Incoming]:
    """The caller holds the write lock, and then stores the records."""
    identities = _find_repeats(connection, batch)
    unknown = {index: incoming for index, incoming in enumerate(batch) if index not in identities}
    identities |= _find_rekeyed(connection, unknown, set(identities.values()))
    in_files = {(batch[index].reading.file_id, identity) for index, identity in identities.items()}
    unknown = {index: incoming for index, incoming in unknown.items() if index not in identities}
    identities |= _place_new_texts(connection, unknown, in_files)
    return [incoming._replace(identity=identities[index]) for index, incoming in enumerate(batch)]


def stored_texts(connection: Connection, batch: Sequence[Incoming]) -> dict[tuple[str, str], list[Row[Any]]]:
    """The documents that have a record's key and text, by that key and the text's hash."""
    pairs = {(incoming.key, incoming.text_hash) for incoming in batch}
    found = defaultdict(list)
    for row in connection.execute(
        _SAME_TEXT, {"keys": [key for key, _ in pairs], "hashes": [hash_ for _, hash_ in pairs]}
    ):
        found[row.record_key, row.text_hash].append(row)
    return dict(found)


def _find_repeats(connection: Connection, batch: Sequence[Incoming]) -> dict[int, str]:
    """Without a lasting id, one text on two dates is two documents, unless one date corrects the other."""
    stored = stored_texts(connection, batch)
    by_date = {(*pair, row.published_at): row for pair, rows in stored.items() for row in rows}
    by_place = {(*pair, row.position): row for pair, rows in stored.items() for row in rows}
    new_texts = Counter[int]()  # by file, less the texts that it had before
    identities, redated = {}, []
    for index, incoming in enumerate(batch):
        pair = incoming.key, incoming.text_hash
        new_texts[incoming.reading.file_id] += -1 if pair in stored else 1
        if row := by_date.get((*pair, incoming.document.published_at)):
            identities[index] = row.identity
        elif pair in stored and incoming.has_lasting_id:
            identities[index] = stored[pair][0].identity
        elif pair in stored:
            redated.append(index)
    claimed = {(identity, batch[index].text_hash) for index, identity in identities.items()}
    for index in redated:
        incoming = batch[index]
        pair = incoming.key, incoming.text_hash
        if row := by_date.get((*pair, incoming.document.published_at)):  # a repeat of one that has just been redated
            identities[index] = row.identity
            continue
        row = by_place.get((*pair, incoming.document.position)) or stored[pair][-1]
        is_free = (row.identity, row.text_hash) not in claimed and row.file_id != incoming.reading.file_id
        if is_free and not _is_news_again(incoming, row, overwritten=new_texts[incoming.reading.file_id] >= 0):
            identities[index] = row.identity
            claimed.add((row.identity, row.text_hash))
            by_date[*pair, incoming.document.published_at] = row
    return identities


def _is_news_again(incoming: Incoming, row: Row[Any], *, overwritten: bool) -> bool:
    document = incoming.document
    if not (document.published_at and row.published_at) or row.raw_hash == incoming.reading.raw_hash:
        return False
    return document.published_at > row.published_at and (overwritten or row.position != document.position)


def _find_rekeyed(connection: Connection, unknown: dict[int, Incoming], claimed: set[str]) -> dict[int, str]:
    """The rows that kept their text while their key changed: a cut URL was completed, or ids stopped counting rows."""
    again = {index: incoming for index, incoming in unknown.items() if incoming.reading.follows_another}
    if not again:
        return {}
    readings = {incoming.reading for incoming in again.values()}
    values = {
        "sources": [reading.source for reading in readings],
        "origins": [reading.origin for reading in readings],
        "readings": [reading.file_id for reading in readings],
        "hashes": [incoming.text_hash for incoming in again.values()],
    }
    rows = connection.execute(_SAME_TEXT_IN_FILE, values).all()
    by_id = {(row.origin, row.text_hash, row.external_id): row for row in rows}
    by_place = {(row.origin, row.text_hash, row.position): row for row in rows if row.external_id.startswith("#")}
    identities, rekeyed = {}, []
    for index, incoming in again.items():
        document, same_text = incoming.document, (incoming.reading.origin, incoming.text_hash)
        row = by_id.get((*same_text, document.id)) or by_place.get((*same_text, document.position))
        if (
            row
            and row.identity not in claimed
            and row.published_at in (None, document.published_at)
            and may_become(row.global_id, document.global_id)
        ):
            identities[index] = row.identity
            claimed.add(row.identity)
            ids = {"global_id": document.global_id, "external_id": document.id, "document_id": row.document_id}
            rekeyed.append({"key": incoming.key, **ids})
    if rekeyed:
        connection.execute(_REKEY, rekeyed)
    return identities


def _place_new_texts(
    connection: Connection, unknown: dict[int, Incoming], in_files: set[tuple[int, str]]
) -> dict[int, str]:
    """`in_files` has the identities that each file is known to hold."""
    stored = _nearest(connection, {index: incoming for index, incoming in unknown.items() if not incoming.has_no_id})
    taken = set(connection.scalars(_TAKEN, {"identities": list({each.identity for each in unknown.values()})}))
    recent: dict[str, deque[_Relative]] = defaultdict(partial(deque, maxlen=2 * _NEIGHBOURS))
    placed: dict[tuple[str, str, datetime | None], str] = {}
    identities = {}
    for index, incoming in unknown.items():
        document, file_id = incoming.document, incoming.reading.file_id
        same = incoming.key, incoming.text_hash, None if incoming.has_lasting_id else document.published_at
        if same not in placed:
            own = _Relative(incoming.identity, document.global_id, incoming.text_hash, Version.of(document))
            relatives = [] if incoming.has_no_id else [*reversed(recent[incoming.key]), *stored[index]]
            identity = _revised(incoming, own, relatives, in_files)
            if identity is None:
                identity = incoming.identity
                if identity in taken:
                    identity += "-" + sha256(repr((same, file_id)))[:16]
            taken.add(identity)
            placed[same] = identity
            recent[incoming.key].append(own._replace(identity=identity))
        identities[index] = placed[same]
        in_files.add((file_id, placed[same]))
    return identities


def _nearest(connection: Connection, records: dict[int, Incoming]) -> dict[int, list[_Relative]]:
    indexes = list(records)
    values = {
        "keys": [incoming.key for incoming in records.values()],
        "times": [incoming.document.published_at for incoming in records.values()],
        "limit": _NEIGHBOURS,
    }
    rows = connection.execute(_NEAREST, values).all()
    versions = stored_versions(connection, {row.document_id for row in rows})
    relatives = defaultdict(list)
    for row in rows:
        relative = _Relative(row.identity, row.global_id, row.text_hash, versions[row.document_id])
        relatives[indexes[row.number]].append(relative)
    return relatives


def _revised(
    incoming: Incoming, own: _Relative, relatives: list[_Relative], in_files: set[tuple[int, str]]
) -> str | None:
    """The identity of the likest text that is a version of the same article."""

    def is_another_row(other: _Relative) -> bool:
        """Rows that share a URL under different headlines were each meant to stand."""
        if not is_shared(own.global_id) or own.global_id == other.global_id:
            return False
        return is_shared(other.global_id) or (incoming.reading.file_id, other.identity) in in_files

    versions: dict[str, Version] = {}
    for other in relatives:
        if other.identity in versions or is_another_row(other) or other.text_hash == own.text_hash:
            continue
        if same_article(other.version, own.version, lasting_id=incoming.has_lasting_id):
            versions[other.identity] = other.version
    if len(versions) < 2:
        return next(iter(versions), None)
    return max(versions, key=lambda identity: likeness(versions[identity], own.version))
