"""Comparing a file with what it held before, to find the rows that others have corrected, completed or read better.

Only the whole file can show that a row has gone. A row that goes with no such successor was news, and stays.
"""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, text

from causal_etl.warehouse.files import Reading
from causal_etl.warehouse.identity.pairing import END, OPENING, Pair, Pairing
from causal_etl.warehouse.identity.revisions import doubt_update_times, put_in_order

_EARLIER_READINGS = text("""
    SELECT file_id, raw_hash, seen_at, rolling, taken_at FROM causal.files
    WHERE source = :source AND origin = :origin AND file_id <> :file_id AND (NOT rolling OR raw_hash = :raw_hash)
    ORDER BY seen_at, file_id
""")
_GONE = text("""
    UPDATE causal.documents SET dropped_at = coalesce(dropped_at, :seen_at)
    WHERE (file_id = ANY (:same_bytes) OR file_id = ANY (:replaced) AND dropped_at IS NULL)
        AND NOT EXISTS (SELECT FROM unnest(CAST(:held AS bigint[])) AS id WHERE id = document_id)
    RETURNING document_id
""")
_ROWS = text("""
    SELECT document_id, identity, revision, record_key, text_hash, external_id, global_id, file_id, position, day,
        characters, left(text, :opening) AS opening, right(text, :end) AS ending,
        title, published_at, published_precision, updated_at,
        NOT EXISTS (
            SELECT FROM causal.documents other WHERE other.identity = d.identity AND other.document_id <> d.document_id
        ) AS is_alone
    FROM causal.documents d JOIN unnest(CAST(:ids AS bigint[])) AS document_id USING (document_id)
    WHERE :identities IS NULL OR file_id > :last_taken OR identity IN (SELECT unnest(CAST(:identities AS text[])))
    ORDER BY document_id
""")
# A file that holds a row beside the one that was taken to correct it shows that they are two.
_PART = text("""
    UPDATE causal.documents d SET identity = d.identity || '-' || d.document_id
    FROM (
        SELECT document_id, identity,
            (record_key, global_id) IS DISTINCT FROM (first_value(record_key) OVER one, first_value(global_id) OVER one)
                AS is_another
        FROM causal.documents JOIN unnest(CAST(:held AS bigint[])) AS document_id USING (document_id)
        WINDOW one AS (PARTITION BY identity ORDER BY document_id)
    ) held
    WHERE d.document_id = held.document_id AND is_another
    RETURNING held.identity, d.identity
""")
_WITH_IDENTITY = text("SELECT document_id FROM causal.documents WHERE identity = ANY (:identities)")
_JOIN = text("""
    UPDATE causal.documents d SET identity = given.identity
    FROM unnest(CAST(:ids AS bigint[]), CAST(:identities AS text[])) AS given (document_id, identity)
    WHERE d.document_id = given.document_id AND d.identity <> given.identity AND NOT EXISTS (
        SELECT FROM causal.documents same WHERE (same.identity, same.text_hash) = (given.identity, d.text_hash)
    )
""")
_CORRECT_DATES = text("""
    UPDATE causal.documents old
    SET (published_at, published_precision, zone_assumed, updated_at)
            = (new.published_at, new.published_precision, new.zone_assumed, new.updated_at),
        first_updated_at = CASE
            WHEN old.first_updated_at IS NOT NULL THEN greatest(old.first_updated_at, new.updated_at)
        END
    FROM unnest(CAST(:old AS bigint[]), CAST(:new AS bigint[])) AS pair (old_id, new_id)
    JOIN causal.documents new ON new.document_id = new_id
    WHERE old.document_id = old_id AND old.identity = new.identity
        AND (old.published_at, old.published_precision, old.zone_assumed, old.updated_at)
            IS DISTINCT FROM (new.published_at, new.published_precision, new.zone_assumed, new.updated_at)
    RETURNING old.document_id
""")
# The bytes are no newer for being read again, so back-tests get the better text wherever they had the worse.
_BACKDATE = text("""
    UPDATE causal.documents new SET
        first_seen_at = old.first_seen_at, restored_at = old.restored_at,
        first_updated_at = coalesce(old.first_updated_at, CASE WHEN NOT EXISTS (
            SELECT FROM causal.documents older
            WHERE older.identity = old.identity AND older.document_id < old.document_id
        ) THEN coalesce(new.updated_at, new.published_at) END)
    FROM unnest(CAST(:old AS bigint[]), CAST(:new AS bigint[])) AS pair (old_id, new_id)
    JOIN causal.documents old ON old.document_id = old_id
    WHERE new.document_id = new_id AND new.file_id = :file_id AND old.identity = new.identity
""")


class Replacement(NamedTuple):
    old: int
    new: int
    reread: bool  # the file is as it was, and only the reading differs


class Edits(NamedTuple):
    changed: set[int]
    replacements: list[Replacement]


def find_edits(connection: Connection, reading: Reading, held: Sequence[int]) -> Edits:
    """Once a file is loaded, with the documents that it `held`. The caller holds the write lock."""
    earlier = connection.execute(_EARLIER_READINGS, reading._asdict()).all() if reading.follows_another else []
    if not earlier:
        return Edits(set(), [])
    same_bytes = {row.file_id for row in earlier if row.raw_hash == reading.raw_hash}
    is_latest = not earlier[-1].rolling and earlier[-1].seen_at <= reading.seen_at
    held = list(set(held))
    parted = {identity for pair in connection.execute(_PART, {"held": held}) for identity in pair}
    scope = {"same_bytes": list(same_bytes), "replaced": [row.file_id for row in earlier if is_latest], "held": held}
    gone = _rows(connection, connection.scalars(_GONE, scope | {"seen_at": reading.seen_at}).all())
    last_taken = max((row.file_id for row in earlier if row.taken_at), default=0)
    present = _rows(connection, held, {row.identity for row in gone}, last_taken) if gone else []
    fresh = [row for row in present if row.file_id > last_taken and row.is_alone]

    is_unchanged = earlier[-1].raw_hash == reading.raw_hash
    pairing = Pairing(connection, same_bytes, is_unchanged=is_unchanged, keeps_rows=len(held) > len(fresh))
    pairs = pairing.pairs(gone, present, fresh)
    joined = {"ids": [new.document_id for _, new in pairs], "identities": [old.identity for old, _ in pairs]}
    connection.execute(_JOIN, joined)
    reread = [(old, new) for old, new in pairs if is_unchanged or old.file_id in same_bytes]
    doubt_update_times(connection, {new.document_id for _, new in set(pairs) - set(reread) if new.is_alone})
    changed = set(connection.scalars(_CORRECT_DATES, _ids(reread)))
    connection.execute(_BACKDATE, _ids([pair for pair in pairs if pair[0].file_id in same_bytes]) | reading._asdict())

    repeated = {new.document_id: reading for _, new in pairs if new.file_id <= last_taken}
    changed |= put_in_order(connection, parted | {old.identity for old, _ in pairs}, repeated)
    changed |= {new.document_id for _, new in pairs}
    changed.update(connection.scalars(_WITH_IDENTITY, {"identities": list(parted)}))
    if len(gone) == len(reread) == 1:  # what was taken for one document may now be several
        pairs = [(gone[0], new) for new in dict.fromkeys([pairs[0][1], *fresh])]
    replacements = [
        Replacement(old.document_id, new.document_id, is_unchanged or old.file_id in same_bytes) for old, new in pairs
    ]
    return Edits(changed, replacements)


def _ids(pairs: list[Pair]) -> dict[str, Any]:
    return {"old": [old.document_id for old, _ in pairs], "new": [new.document_id for _, new in pairs]}


def _rows(
    connection: Connection, ids: Sequence[int], identities: Collection[str] | None = None, last_taken: int = 0
) -> Sequence[Row[Any]]:
    """With `identities`, only the documents that have one of them or came after the `last_taken` reading."""
    values = {"ids": list(ids), "identities": identities and list(identities), "last_taken": last_taken}
    return connection.execute(_ROWS, values | {"opening": OPENING, "end": END}).all() if ids else []
