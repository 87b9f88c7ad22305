"""Sending a watch list's digest at most once in a run, and each story in one digest."""

from collections.abc import Callable

from sqlalchemy import Engine, text

from causal_etl.analysis import watch_lists
from causal_etl.analysis.digests import Digest, Unsent, compile_digest
from causal_etl.analysis.watch_lists import WatchList
from causal_etl.errors import NonRetryableError
from causal_etl.warehouse.database import lock_writes, open_session

IN_DOUBT = (
    "The worker stopped while sending this digest, so it may or may not have gone. "
    "It is not sent again, and its stories go in the next one."
)

_TAKE_TURN = text("SELECT pg_advisory_xact_lock(hashtext('causal.digest ' || :id))")
_EARLIER_TRY = text("SELECT sent_at FROM causal.digests WHERE watch_list_id = :id AND airflow_run_id = :run")
_PERIOD = text(
    "SELECT watch_list_id, covered_until, clock_timestamp() FROM causal.watch_lists WHERE watch_list_id = :id"
)
_CLAIM = text("INSERT INTO causal.digests (watch_list_id, airflow_run_id, stories) VALUES (:id, :run, :stories)")
_RELEASE = text("DELETE FROM causal.digests WHERE watch_list_id = :id AND airflow_run_id = :run")
_FINISH = text("""
    WITH sent AS (
        UPDATE causal.digests SET sent_at = clock_timestamp() WHERE watch_list_id = :id AND airflow_run_id = :run
    ), covered AS (
        UPDATE causal.watch_lists SET covered_until = :through WHERE watch_list_id = :id RETURNING watch_list_id
    )
    INSERT INTO causal.digested_documents
    SELECT document_id, watch_list_id FROM causal.documents, covered WHERE document_id = ANY(:documents)
    ON CONFLICT DO NOTHING
""")


def deliver(engine: Engine, watch_list_id: int, run_id: str, send: Callable[[WatchList, Digest], None]) -> int:
    """Send what has arrived since the list's last digest, if anything. Returns how many stories this call sent."""
    key = {"id": watch_list_id, "run": run_id}
    with engine.begin() as turn, open_session(engine) as session:
        turn.execute(_TAKE_TURN, key)
        if earlier := session.execute(_EARLIER_TRY, key).first():
            if earlier.sent_at is None:
                raise NonRetryableError(IN_DOUBT)
            return 0
        with engine.begin() as connection:
            lock_writes(connection)  # so that no load is under way whose rows would be dated before the period's end
            if not (watch_list := watch_lists.find(connection, watch_list_id)):
                return 0
            unsent = Unsent(*connection.execute(_PERIOD, key).one())
        with engine.connect().execution_options(isolation_level="REPEATABLE READ") as snapshot:
            digest = compile_digest(snapshot, watch_list.members, unsent=unsent)
        if digest.items:
            session.execute(_CLAIM, key | {"stories": len(digest.items)})
            try:
                send(watch_list, digest)
            except Exception:
                session.execute(_RELEASE, key)
                raise
        documents = [item.document_id for item in digest.items]
        session.execute(_FINISH, key | {"through": unsent.through, "documents": documents})
        return len(documents)
