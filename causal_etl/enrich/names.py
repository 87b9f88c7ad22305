"""The table of the entities and topics that statements name."""

import json
from collections.abc import Collection, Iterable

from sqlalchemy import Connection, text

from causal_etl.enrich.entities.entity import Entity
from causal_etl.enrich.topics import TopicList

TOPIC = "topic:"

_RECORD = text("""
    INSERT INTO causal.names AS old SELECT * FROM json_populate_recordset(CAST(NULL AS causal.names), :records)
    ON CONFLICT (id) DO UPDATE SET
        name = coalesce(excluded.name, old.name), ticker = excluded.ticker, cik = coalesce(excluded.cik, old.cik),
        sic = coalesce(excluded.sic, old.sic), sector = coalesce(excluded.sector, old.sector), driver = excluded.driver
    WHERE old IS DISTINCT FROM excluded
""")
_NAMED_IN = text("""
    SELECT DISTINCT unnest(cause_entities || effect_entities || ARRAY(SELECT 'topic:' || unnest(topics)))
    FROM causal.statements WHERE extraction_id = ANY(:ids)
""")
# Materialised, or the planner would read the whole table in the hope of an early match.
_FORGET = text("""
    DELETE FROM causal.names WHERE id = ANY(:ids) AND NOT EXISTS (
        WITH naming AS MATERIALIZED (
            SELECT FROM causal.statements
            WHERE cause_entities @> ARRAY[id] OR effect_entities @> ARRAY[id]
                OR type = 'topic' AND topics @> ARRAY[name]
        )
        TABLE naming
    )
""")


def record(connection: Connection, entities: Iterable[Entity], topics: Iterable[str], curated: TopicList) -> set[str]:
    """Returns their ids."""
    records = {entity.id: entity._asdict() for entity in entities}
    for topic in topics:
        records[TOPIC + topic] = {"id": TOPIC + topic, "type": "topic", "name": topic}
        records[TOPIC + topic]["driver"] = curated.drivers.get(topic)
    connection.execute(_RECORD, {"records": json.dumps(list(records.values()))})
    return set(records)


def named_in(connection: Connection, extraction_ids: Collection[int]) -> set[str]:
    return set(connection.scalars(_NAMED_IN, {"ids": list(extraction_ids)}))


def forget_unused(connection: Connection, ids: Collection[str]) -> None:
    """A name may have been learned from a text that is now purged."""
    connection.execute(_FORGET, {"ids": list(ids)})
