"""A purge from start to end. Each step can be repeated, so an interrupted purge is finished by running it again."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from sqlalchemy import Connection, Engine, Row, TextClause, text

from causal_etl.documents import Record, Rejected
from causal_etl.enrich import refresh
from causal_etl.pipeline.purge import ledger, whole_source
from causal_etl.pipeline.purge.blocklist import Blocklist, mark
from causal_etl.pipeline.purge.raw_files import RawFiles, Track, reading_of
from causal_etl.pipeline.purge.rules import Rule
from causal_etl.warehouse.database import open_session

DOCUMENTS_AT_ONCE = 1000

_DOCUMENTS = text("SELECT document_id, record_key, text_hash, global_id, source, publisher, url FROM causal.documents")
# Until an upgrade has regrouped a document, its identity may be shared with unrelated texts.
_REVISIONS = text("""
    SELECT record_key, text_hash, global_id FROM causal.documents WHERE identity IN (
        SELECT identity FROM causal.documents LEFT JOIN causal.outdated_documents USING (document_id)
        WHERE document_id = ANY (:ids) AND regroup IS NOT TRUE
    )
""")
_HELD = text("SELECT quarantine_id, source, publisher, url, excerpt FROM causal.quarantine WHERE document_id IS NULL")
_HELD_AT = text("""
    SELECT quarantine_id FROM causal.quarantine JOIN causal.files USING (file_id)
    WHERE raw_hash = :raw_hash AND position = ANY (:positions) AND document_id IS NULL
""")
_PUBLISHERS = text("SELECT publisher, count(*) FROM causal.documents GROUP BY publisher ORDER BY 2 DESC, 1")
_RELEASE = text("DELETE FROM causal.quarantine WHERE quarantine_id = ANY (:ids)")
_DERIVED = text("""
    WITH doomed AS (SELECT unnest(CAST(:ids AS bigint[])) AS document_id)
    SELECT
        (SELECT count(*) FROM doomed JOIN causal.extractions USING (document_id)
                                     JOIN causal.relations USING (extraction_id)),
        (SELECT count(*) FROM doomed JOIN causal.feedback USING (document_id)),
        (SELECT count(*) FROM doomed JOIN causal.quarantine USING (document_id))
""")


class Removed(NamedTuple):
    documents: int
    relations: int
    feedback: int
    quarantined: int
    raw_files: int
    missing: set[str]  # raw files that the warehouse names and the raw store lacks
    unreadable: set[str]  # raw files that crash their reader
    similar: dict[str, int]  # other publishers with a like name, and how many documents each has


def purge(engine: Engine, rule: Rule, *, dry_run: bool = False, track: Track = iter) -> Removed:
    with open_session(engine) as session:
        if not dry_run:
            ledger.hold_off_intake(session)
            ledger.record(session, rule)
        found = [row for row in _stream(engine, _DOCUMENTS) if rule.matches(row.source, row.publisher, row.url)]
        held = {
            row.quarantine_id
            for row in _stream(engine, _HELD)
            if rule.matches(row.source, row.publisher, row.url, row.excerpt)
        }

        files = RawFiles(session, track)
        if rule.kind == "source":
            doomed = whole_source.documents_nobody_else_gave(session, files, rule.value, found, dry_run=dry_run)
            raw_files = whole_source.empty_files(session, files, rule.value, dry_run=dry_run)
        else:
            revisions = session.execute(_REVISIONS, {"ids": [row.document_id for row in found]})
            marks = ledger.marks(session, rule) | set(map(_mark_of, (*found, *revisions)))
            doomed = {row.document_id for row in _stream(engine, _DOCUMENTS) if _mark_of(row) in marks}
            if not dry_run:
                ledger.record(session, rule, marks)
            blocklist = Blocklist(session, [rule], marks.intersection)
            raw_files = _cut_from_files(files, blocklist, doomed, held, dry_run=dry_run)

        relations, feedback, held_documents = session.execute(_DERIVED, {"ids": list(doomed)}).one()
        if not dry_run:
            _delete(session, sorted(doomed), list(held))
        similar = {name: count for name, count in session.execute(_PUBLISHERS) if rule.resembles(name)}
    return Removed(
        len(doomed),
        relations,
        feedback,
        len(held) + held_documents,
        raw_files,
        files.missing,
        files.unreadable,
        similar,
    )


def _mark_of(document: Row[Any]) -> str:
    return mark(document.record_key, document.text_hash, document.global_id)


def _stream(engine: Engine, query: TextClause) -> Iterator[Row[Any]]:
    with engine.connect() as connection:
        yield from connection.execute(query, execution_options={"yield_per": 10_000})


def _cut_from_files(files: RawFiles, blocklist: Blocklist, doomed: set[int], held: set[int], *, dry_run: bool) -> int:
    """Returns how many raw files held some of it. Adds the quarantined records that name it to `held`."""

    def noting_held(file: Row[Any]) -> Iterable[list[Record]]:
        for part in files.parts(file):
            broken = [record for record in part if isinstance(record, Rejected)]
            if positions := [record.position for record in broken if blocklist.names(file.source, record)]:
                ids = list(blocklist.session.scalars(_HELD_AT, {"raw_hash": file.raw_hash, "positions": positions}))
                held.update(ids)
                if not dry_run:  # now, as nothing could tell these rows once the file is replaced
                    blocklist.session.execute(_RELEASE, {"ids": ids})
            yield part

    cut = set()
    for file in files.uncleared(doomed):
        if file.raw_hash in cut:
            continue
        reading, parts = reading_of(file), noting_held(file)
        if dry_run:
            holds_some = any(len(blocklist.allowed(reading, part)) < len(part) for part in parts)
        else:
            holds_some = sum(dropped for _, dropped in blocklist.screen(reading, file.raw_hash, parts)) > 0
        if holds_some:
            cut.add(file.raw_hash)
    return len(cut)


def _delete(session: Connection, document_ids: list[int], quarantine_ids: list[int]) -> None:
    session.execute(_RELEASE, {"ids": quarantine_ids})
    for start in range(0, len(document_ids), DOCUMENTS_AT_ONCE):
        with session.engine.begin() as connection:
            refresh.delete_documents(connection, document_ids[start : start + DOCUMENTS_AT_ONCE])
