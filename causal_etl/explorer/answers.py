"""What the warehouse's own questions answer about an entity or a topic, each answer with the filters of its quotes."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, text

from causal_etl.enrich.names import TOPIC
from causal_etl.explorer.filters import UNKNOWN, Filters
from causal_etl.explorer.matching import statements_by_id
from causal_etl.explorer.things import as_cause

MOST_ANSWERS = 30  # in each list

# Up and down say little of an action, or of a metric that is not known. Between equal counts, the surer quote wins.
_WHY = text("""
    SELECT * FROM (
        SELECT said.*, side, row_number() OVER (
            PARTITION BY side ORDER BY topic IS NULL, stories DESC, s.confidence DESC, topic, said.metric
        ) AS place
        FROM causal.why(:entity, :since, :until) said JOIN causal.statements s USING (statement_id),
        LATERAL (
            SELECT CASE WHEN said.metric NOT IN ('action', 'other') THEN nullif(said.impact, 'none') END AS side
        ) sorted
    ) ranked WHERE place <= :most ORDER BY place
""")
_EXPOSED = text("""
    SELECT * FROM (
        SELECT said.*, row_number() OVER (
            PARTITION BY said.polarity ORDER BY stories DESC, s.confidence DESC, entity
        ) AS place
        FROM causal.exposures(:start, 1, :since, :until) said JOIN causal.statements s USING (statement_id)
    ) ranked WHERE place <= :most ORDER BY place
""")


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer:
    thing: str | None  # None for causes that name no topic
    side: str | None  # an impact or a polarity
    metric: str | None = None
    stories: int
    quotes: Filters
    example: Row[Any]


def reasons(connection: Connection, entity: str, within: Filters) -> list[Answer]:
    """What is said to push the entity up and down."""
    rows = connection.execute(_WHY, {"entity": entity, **_limits(within)}).all()
    examples = statements_by_id(connection, [row.statement_id for row in rows])
    return [
        Answer(
            thing=row.topic and TOPIC + row.topic,
            side=row.side,
            metric=row.metric,
            stories=row.stories,
            quotes=within.but(
                subject=entity, topic=row.topic or UNKNOWN, metric=row.metric or UNKNOWN, impact=row.impact or UNKNOWN
            ),
            example=examples[row.statement_id],
        )
        for row in rows
        if row.statement_id in examples  # feedback may just have rewritten it
    ]


def exposed(connection: Connection, thing: str, within: Filters) -> list[Answer]:
    """The entities that it is said to help and to hurt."""
    rows = connection.execute(_EXPOSED, {"start": thing, **_limits(within)}).all()
    examples = statements_by_id(connection, [row.statement_id for row in rows])
    return [
        Answer(
            thing=row.entity,
            side=row.polarity,
            stories=row.stories,
            quotes=within.but(subject=row.entity, polarity=row.polarity or UNKNOWN, **as_cause(thing)),
            example=examples[row.statement_id],
        )
        for row in rows
        if row.statement_id in examples
    ]


def _limits(within: Filters) -> dict[str, Any]:
    return {"since": within.since, "until": within.until, "most": MOST_ANSWERS}
