"""The neighbours of an entity or a topic: what is said to drive it, and what it is said to affect."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import column, func

from causal_etl.enrich.names import TOPIC
from causal_etl.explorer.answers import Answer
from causal_etl.explorer.filters import UNKNOWN, Filters
from causal_etl.explorer.matching import Matches
from causal_etl.explorer.things import as_cause

MOST_NEIGHBOURS = 8  # on each side

_LEAST_ENTITIES = 3
_SIGNS = ["good", None, "bad"]


class Edge(NamedTuple):
    thing: str
    polarity: str | None
    stories: int
    quotes: Filters


def drivers(matches: Matches, centre: str) -> list[Edge]:
    """The topics and entities in the causes of these statements. For a topic, the entities that are named with it."""
    kinds = {"cause_entities": ""} if centre.startswith(TOPIC) else {"cause_entities": "", "topics": TOPIC}
    edges = [
        Edge(thing, polarity, stories, matches.filters)
        for name, prefix in kinds.items()
        for found, polarity, stories in matches.stories_by(func.unnest(column(name)), column("polarity"))
        if (thing := prefix + found) != centre
    ]
    # OPEC is both an institution and a topic, and one of them is enough.
    doubles = {TOPIC + edge.thing.partition(":")[2] for edge in edges if not edge.thing.startswith(TOPIC)}
    # Countries are named in so many causes that they would crowd out the topics, which say more.
    topics = [edge for edge in edges if edge.thing.startswith(TOPIC) and edge.thing not in doubles]
    room = max(MOST_NEIGHBOURS - len({edge.thing for edge in topics}), _LEAST_ENTITIES)
    entities = _strongest((edge for edge in edges if not edge.thing.startswith(TOPIC)), room)
    topics = _strongest(topics, MOST_NEIGHBOURS - len({edge.thing for edge in entities}))
    return [
        edge._replace(quotes=edge.quotes.but(polarity=edge.polarity or UNKNOWN, **as_cause(edge.thing)))
        for edge in _strongest([*entities, *topics])
    ]


def affected(exposed: Iterable[Answer]) -> list[Edge]:
    return _strongest(Edge(str(answer.thing), answer.side, answer.stories, answer.quotes) for answer in exposed)


def _strongest(edges: Iterable[Edge], most: int = MOST_NEIGHBOURS) -> list[Edge]:
    """Every edge of the commonest neighbours, in their order."""
    found = sorted(edges, key=lambda edge: (edge.thing, _SIGNS.index(edge.polarity)))
    totals: Counter[str] = Counter()
    for edge in found:
        totals[edge.thing] += edge.stories
    return [edge for thing, _ in totals.most_common(most) for edge in found if edge.thing == thing]
