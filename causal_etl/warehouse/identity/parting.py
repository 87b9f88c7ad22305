"""Parting the unrelated texts that a warehouse of release 0.1.0 took for revisions, because they shared an id."""

from collections.abc import Collection
from itertools import groupby
from operator import attrgetter

from sqlalchemy import Connection, text

from causal_etl.warehouse.identity.keys import is_reused
from causal_etl.warehouse.identity.likeness import same_article
from causal_etl.warehouse.identity.revisions import put_in_order
from causal_etl.warehouse.identity.stored import stored_versions

_COMPARED = 6  # of the texts before it

_REVISED = text("""
    SELECT * FROM (
        SELECT document_id, identity, revision, record_key, global_id, external_id, position,
            count(*) OVER (PARTITION BY identity) AS revisions
        FROM causal.documents WHERE identity IN (SELECT identity FROM causal.documents WHERE document_id = ANY (:ids))
    ) counted WHERE revisions > 1 ORDER BY identity, revision
""")
_RENAME = text("""
    UPDATE causal.documents d SET identity = given.identity
    FROM unnest(CAST(:ids AS bigint[]), CAST(:identities AS text[])) AS given (document_id, identity)
    WHERE d.document_id = given.document_id AND d.identity <> given.identity
""")


def part_unrelated(connection: Connection, document_ids: Collection[int]) -> set[int]:
    """Under the write lock. Returns every revision of those of the documents that have several."""
    identities: dict[int, str] = {}
    for identity, group in groupby(connection.execute(_REVISED, {"ids": list(document_ids)}), attrgetter("identity")):
        rows = list(group)
        versions = stored_versions(connection, [row.document_id for row in rows])
        for number, row in enumerate(rows):
            lasting = bool(row.global_id) or not is_reused(row.external_id, row.position)
            revised = (
                identities[other.document_id]
                for other in reversed(rows[max(0, number - _COMPARED) : number])
                # Texts with two keys were paired since the upgrade, by their places in one file.
                if other.record_key != row.record_key
                or same_article(versions[other.document_id], versions[row.document_id], lasting_id=lasting)
            )
            identities[row.document_id] = next(revised, f"{identity}-{row.document_id}" if number else identity)
    connection.execute(_RENAME, {"ids": list(identities), "identities": list(identities.values())})
    put_in_order(connection, set(identities.values()), {})
    return set(identities)
