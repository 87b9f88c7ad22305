"""What is said to move an entity, and what an entity or a topic is said to move, with the filters of their quotes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, text

from causal_etl.enrich.names import TOPIC
from causal_etl.explorer.filters import UNKNOWN, Filters
from causal_etl.explorer.matching import statements_by_id
from causal_etl.explorer.things import as_cause

MOST_ANSWERS = 30  # in each list

# As `why`, but a topic's metrics are one answer. Of equals, a curated topic wins, then the clearer quote.
_REASONS = text("""
    SELECT * FROM (
        SELECT said.*, row_number() OVER (
            PARTITION BY side ORDER BY thing IS NULL, stories DESC, driver IS NULL, clearest DESC, thing
        ) AS place
        FROM (
            SELECT cause AS thing, CASE :sided_by WHEN 'impact' THEN impact ELSE polarity END AS side,
                count(DISTINCT story_id) AS stories, max(ARRAY[confidence, statement_id]) AS clearest,
                array_agg(DISTINCT ARRAY[metric, impact]) FILTER (WHERE metric NOT IN ('action', 'other')) AS moves
            FROM causal.links_between(:since, :until, :modality)
            WHERE subject = :thing AND (cause IS NULL OR cause LIKE 'topic:%')
            GROUP BY 1, 2
        ) said
        LEFT JOIN causal.names ON id = thing COLLATE "default"
    ) ranked, LATERAL (SELECT CAST(clearest[2] AS bigint) AS statement_id) example
    WHERE place <= :most ORDER BY place
""")
_EXPOSED = text("""
    SELECT * FROM (
        SELECT entity AS thing, said.polarity AS side, stories, statement_id, row_number() OVER (
            PARTITION BY said.polarity ORDER BY stories DESC, s.ticker IS NULL, s.confidence DESC, entity
        ) AS place
        FROM causal.exposures(:thing, 1, :since, :until, :modality) said JOIN causal.statements s USING (statement_id)
    ) ranked WHERE place <= :most ORDER BY place
""")
_WAYS = {"good": "up", "bad": "down", "up": "up", "down": "down"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer:
    thing: str | None  # None for causes that name no topic
    side: str | None  # "up" or "down" for a reason, and the polarity for an exposure
    moves: Sequence[Sequence[str]] = ()  # metrics, each with an impact
    stories: int
    quotes: Filters
    example: Row[Any]


def reasons(connection: Connection, entity: str, within: Filters) -> list[Answer]:
    """Good news pushes an entity up, so higher costs push it down. A rate has no good news, so its number decides."""
    sided_by = "impact" if entity.startswith("rate:") else "polarity"
    rows = connection.execute(_REASONS, {"sided_by": sided_by, **_asked(entity, within)}).all()
    return [
        Answer(
            thing=row.thing,
            side=_WAYS.get(row.side),
            moves=row.moves or (),
            stories=row.stories,
            quotes=within.but(
                subject=entity, topic=(row.thing or UNKNOWN).removeprefix(TOPIC), **{sided_by: row.side or UNKNOWN}
            ),
            example=example,
        )
        for row, example in _with_examples(connection, rows)
    ]


def exposed(connection: Connection, thing: str, within: Filters) -> list[Answer]:
    """The entities that it is said to help and to hurt."""
    rows = connection.execute(_EXPOSED, _asked(thing, within)).all()
    return [
        Answer(
            thing=row.thing,
            side=row.side,
            stories=row.stories,
            quotes=within.but(subject=row.thing, polarity=row.side or UNKNOWN, **as_cause(thing)),
            example=example,
        )
        for row, example in _with_examples(connection, rows)
    ]


def _asked(thing: str, within: Filters) -> dict[str, Any]:
    return {"thing": thing, "most": MOST_ANSWERS, **within.model_dump(include={"since", "until", "modality"})}


def _with_examples(connection: Connection, rows: Sequence[Row[Any]]) -> Iterator[tuple[Row[Any], Row[Any]]]:
    examples = statements_by_id(connection, [row.statement_id for row in rows])
    # Feedback may just have rewritten one.
    return ((row, examples[row.statement_id]) for row in rows if row.statement_id in examples)
