"""Which of a file's new rows stands for which of those that it has lost."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection, Row

from causal_etl.warehouse.identity import keys
from causal_etl.warehouse.identity.likeness import Version, is_correction, is_cut, likeness, same_article, timing
from causal_etl.warehouse.identity.stored import stored_versions

OPENING = 300  # characters kept in memory for each row; a longer text is fetched if it has to be compared
END = 24  # a row is looked for by this many characters at either end, of which an edit seldom changes both

_CROWD = 12  # more rows than this that begin or end alike fill a template
_FIGURES = re.compile(r"[\d.,]+")

Pair = tuple[Row[Any], Row[Any]]


class Pairing:
    def __init__(
        self, connection: Connection, same_bytes: Collection[int], *, is_unchanged: bool, keeps_rows: bool
    ) -> None:
        """`same_bytes` are the earlier readings of these very bytes. A file that `keeps_rows` was not overwritten."""
        self._connection = connection
        self._same_bytes = same_bytes
        self._is_unchanged = is_unchanged
        self._keeps_rows = keeps_rows
        self._version = lru_cache(maxsize=256)(self._whole)

    def pairs(self, gone: Sequence[Row[Any]], present: Sequence[Row[Any]], fresh: Sequence[Row[Any]]) -> list[Pair]:
        """Each old row with its successor: a revision that is `present`, else one of the `fresh` documents."""
        by_identity = {row.identity: row for row in present}
        by_place = {(row.identity, row.position): row for row in present}
        latest = {row.identity: row for row in sorted(gone, key=lambda row: row.revision)}
        pairs = []
        for row in gone:
            if successor := by_place.get((row.identity, row.position)):
                pairs.append((row, successor))
            elif row.identity in by_identity and latest[row.identity] is row:
                pairs.append((row, by_identity[row.identity]))
        return pairs + self._by_text([row for row in latest.values() if row.identity not in by_identity], fresh)

    def _by_text(self, gone: list[Row[Any]], fresh: Sequence[Row[Any]]) -> list[Pair]:
        by_sign = defaultdict(list)
        for row in fresh:
            for sign in _signs(row):
                by_sign[sign].append(row)
        frames = Counter(map(_frame, gone))
        scored = []
        for old in gone:
            alike = [rows for sign in _signs(old) if len(rows := by_sign.get(sign, [])) <= _CROWD]
            for new in {row for rows in (*alike, fresh[:_CROWD] if len(gone) == 1 else ()) for row in rows}:
                if old.text_hash != new.text_hash and self._replaces(old, new, is_template=frames[_frame(old)] > 1):
                    score = likeness(self._version(old), self._version(new)), old.position == new.position
                    scored.append((score, -new.document_id, old, new))
        pairs, used = [], set[int]()
        for _, _, old, new in sorted(scored, key=lambda entry: entry[:2], reverse=True):
            if used.isdisjoint((old.document_id, new.document_id)):
                used |= {old.document_id, new.document_id}
                pairs.append((old, new))
        return pairs

    def _replaces(self, old: Row[Any], new: Row[Any], *, is_template: bool) -> bool:
        same_place = old.position == new.position
        if old.file_id in self._same_bytes and (same_place or old.position.endswith("file")):
            fewer, more = sorted((set(self._version(old).words), set(self._version(new).words)), key=len)
            return 2 * len(fewer & more) >= len(fewer)
        allowed = {"updated", "together", "unknown", *(("hours", "days") if self._is_unchanged else ())}
        if not _ids_agree(old, new) or timing(_opening(old), _opening(new)) not in allowed:
            return False
        before, after = self._version(old), self._version(new)
        if same_place and is_cut(before, after):
            return True
        in_place = same_place and self._keeps_rows
        if is_template and not (in_place or self._is_unchanged):
            return False
        if old.record_key == new.record_key and not is_template and same_place:
            return same_article(before, after, lasting_id=False)
        return is_correction(before, after, in_place=in_place)

    def _whole(self, row: Row[Any]) -> Version:
        if row.characters <= OPENING:
            return _opening(row)
        return stored_versions(self._connection, [row.document_id])[row.document_id]


def _opening(row: Row[Any]) -> Version:
    return Version(
        text=row.opening,
        title=row.title,
        published_at=row.published_at,
        published_precision=row.published_precision,
        updated_at=row.updated_at,
    )


def _signs(row: Row[Any]) -> list[tuple[Any, ...]]:
    """What a corrected row is likely to have kept."""
    ends = [("opens", row.opening[:END]), ("opens", row.opening[: END // 3]), ("ends", row.ending)]
    return [("at", row.position), ("key", row.record_key), *ends, *((*end, row.day) for end in ends)]


def _frame(row: Row[Any]) -> str:
    return _FIGURES.sub("", row.opening)


def _ids_agree(old: Row[Any], new: Row[Any]) -> bool:
    """Two rows that have ids, and different ones, are two articles however alike they are."""
    if old.global_id:
        return keys.may_become(old.global_id, new.global_id)
    return old.external_id == new.external_id or keys.is_reused(old.external_id, old.position)
