"""The order of a document's revisions, of which the views show the last, and the times that they may claim."""

from collections.abc import Collection, Iterator, Mapping
from datetime import UTC, datetime
from itertools import groupby
from operator import attrgetter
from typing import Any

from sqlalchemy import Connection, Row, text

from causal_etl.warehouse.files import Reading

_BEGINNING = datetime.min.replace(tzinfo=UTC)

# A headline or teaser from another file comes before the whole article, whenever it arrives.
_REVISIONS = text("""
    WITH revisions AS MATERIALIZED (
        SELECT document_id, identity, revision, origin, title, characters, published_at, published_precision,
            updated_at, coalesce(restored_at, first_seen_at) AS seen_at,
            row_number() OVER (PARTITION BY identity ORDER BY characters DESC, document_id) AS by_length
        FROM causal.documents JOIN causal.files USING (file_id) WHERE identity = ANY (:identities)
    ), teasers AS MATERIALIZED (
        SELECT DISTINCT part.document_id
        FROM revisions part
        JOIN revisions whole ON whole.identity = part.identity AND whole.by_length <= 3
        WHERE whole.origin <> part.origin AND whole.characters > 2 * part.characters AND (
            whole.title = part.title AND coalesce(part.updated_at <= part.published_at, true) OR starts_with(
                (SELECT text FROM causal.documents WHERE document_id = whole.document_id),
                (SELECT rtrim(text, '….') FROM causal.documents WHERE document_id = part.document_id)
            )
        )
    )
    SELECT document_id, identity, revision, origin, published_at, published_precision, updated_at, seen_at,
        document_id IN (TABLE teasers) AS is_teaser
    FROM revisions ORDER BY identity, seen_at, document_id
""")
# The earlier text is a revision, or else a page that was rewritten too far to be taken for one.
_DOUBT = text("""
    WITH updated AS (
        SELECT document_id, identity, record_key, global_id FROM causal.documents
        WHERE document_id = ANY (:ids) AND first_updated_at IS NOT NULL
    )
    UPDATE causal.documents d SET first_updated_at = NULL
    FROM (
        SELECT document_id, min(first_seen_at) OVER (PARTITION BY identity, updated_at) AS earliest
        FROM causal.documents WHERE identity IN (SELECT identity FROM updated)
        UNION ALL
        SELECT document_id, min(first_seen_at) OVER (PARTITION BY record_key, published_at, updated_at)
        FROM causal.documents WHERE published_precision = 'time'
            AND record_key IN (SELECT record_key FROM updated WHERE global_id IS NOT NULL)
    ) alike
    WHERE d.document_id = alike.document_id AND d.first_seen_at > earliest
        AND d.document_id IN (SELECT document_id FROM updated)
""")
_RESTORE = text("""
    UPDATE causal.documents d SET restored_at = given.at
    FROM unnest(CAST(:ids AS bigint[]), CAST(:times AS timestamptz[])) AS given (document_id, at)
    WHERE d.document_id = given.document_id
""")
_RENUMBER = text("""
    UPDATE causal.documents d SET revision = given.revision
    FROM unnest(CAST(:ids AS bigint[]), CAST(:revisions AS integer[])) AS given (document_id, revision)
    WHERE d.document_id = given.document_id
""")


def doubt_update_times(connection: Connection, new_ids: Collection[int]) -> None:
    """A text that changed while its update time stood still is known only from when it was seen."""
    connection.execute(_DOUBT, {"ids": list(new_ids)})


def put_in_order(connection: Connection, identities: Collection[str], repeated: Mapping[int, Reading]) -> set[int]:
    """`repeated` has the stored texts that a file has just given again. Returns those that it went back to."""
    restored: dict[int, datetime] = {}
    numbers: dict[int, int] = {}
    rows = connection.execute(_REVISIONS, {"identities": list(identities)})
    for _, group in groupby(rows, key=attrgetter("identity")):
        revisions = list(group)
        restored |= _taken_back(revisions, repeated)
        revisions.sort(key=lambda row: restored.get(row.document_id, row.seen_at))
        times = dict(zip(revisions, _times(revisions), strict=True))
        revisions.sort(key=lambda row: (not row.is_teaser, times[row]))
        numbers |= {row.document_id: number for number, row in enumerate(revisions, start=1) if row.revision != number}
    connection.execute(_RESTORE, {"ids": list(restored), "times": list(restored.values())})
    connection.execute(_RENUMBER, {"ids": list(numbers), "revisions": list(numbers.values())})
    return set(restored)


def _taken_back(revisions: list[Row[Any]], repeated: Mapping[int, Reading]) -> dict[int, datetime]:
    """Only the file that gave the later text can take it back, or two sources that disagree would swap for ever."""
    restored = {}
    later: dict[tuple[Any, ...], datetime] = {}
    for row in reversed(revisions):
        dates = row.updated_at, row.published_at
        if reading := repeated.get(row.document_id):
            # A row that was cut short may have lost its dates.
            rivals = (later.get((reading.origin, *stated)) for stated in (dates, (None, None)))
            if any(seen_at and seen_at < reading.seen_at for seen_at in rivals):
                restored[row.document_id] = reading.seen_at
        later[row.origin, *dates] = row.seen_at
    return restored


def _times(revisions: list[Row[Any]]) -> Iterator[datetime]:
    """What the source says of each text's age, given in the order of arrival, which settles the rest."""
    if any(row.updated_at for row in revisions):  # then one that states no update is the original
        original = min((row.published_at for row in revisions if row.published_at), default=None)
        yield from (row.updated_at or row.published_at or original or row.seen_at for row in revisions)
        return
    by_day = any(row.published_precision == "day" for row in revisions)
    latest = _BEGINNING
    for row in revisions:
        published = row.published_at.astimezone(UTC) if row.published_at else latest
        if by_day:
            published = published.replace(hour=0, minute=0, second=0, microsecond=0)
        latest = max(latest, published)
        yield published
