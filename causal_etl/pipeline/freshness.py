"""Noticing sources that have gone quiet, once for each silence."""

from collections.abc import Iterable
from datetime import UTC

from sqlalchemy import Connection, text

from causal_etl.pipeline.purge import ledger
from causal_etl.sources import Source

_ALERT = text("""
    INSERT INTO causal.freshness_alerts (source, quiet_since)
    SELECT :source, since FROM coalesce(
        (SELECT max(seen_at) FROM causal.files WHERE source = :source AND new > 0),
        (SELECT max(quiet_since) FROM causal.freshness_alerts WHERE source = :source),
        (SELECT min(started_at) FROM causal.runs JOIN causal.intakes USING (run_id) WHERE source = :source)
    ) AS since
    WHERE since < now() - :hours * interval '1 hour'
    ON CONFLICT DO NOTHING RETURNING quiet_since
""")


def newly_quiet(connection: Connection, sources: Iterable[Source]) -> list[str]:
    """A sentence for each source that is past its freshness limit and has not been reported since it last gave news."""
    alerts = []
    for source in sources:
        if source.freshness_hours is None or ledger.is_purged(connection, source.name):
            continue
        if since := connection.scalar(_ALERT, {"source": source.name, "hours": source.freshness_hours}):
            alerts.append(
                f"Source {source.name} has given nothing new since {since.astimezone(UTC):%Y-%m-%d %H:%M} UTC, "
                f"and its limit is {source.freshness_hours:g} hours."
            )
    return alerts
