"""The page of an entity or a topic, and the suggestions that lead to them."""

from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Query, Request, Response
from pydantic import Field
from sqlalchemy import Connection, text

from causal_etl.analysis import watch_lists
from causal_etl.analysis.digests import latest_day
from causal_etl.analysis.suggestions import suggest
from causal_etl.enrich.names import TOPIC
from causal_etl.explorer import answers, charts, graph
from causal_etl.explorer.context import Warehouse, Words
from causal_etl.explorer.filters import UNKNOWN, Dates, Filters
from causal_etl.explorer.matching import Matches
from causal_etl.explorer.rendering import render
from causal_etl.explorer.things import as_cause, names_of
from causal_etl.explorer.weeks import years_with_news

router = APIRouter()

_ENTITY = text("SELECT * FROM causal.entities WHERE entity = :entity")
_DRIVER = text("SELECT driver FROM causal.topics WHERE topic = :topic")
_BY_POLARITY = [
    charts.Series("Good news", "up-fill", {"polarity": "good"}),
    charts.Series("Bad news", "down-fill", {"polarity": "bad"}, below=True),
    charts.Series("Neither", "flat-fill", {"polarity": UNKNOWN}),
]
_STEPS_KEPT = 5


class Visit(Dates, frozen=True):
    """`via` has the entities and topics that the graph was walked through."""

    modality: Literal["actual", "forecast", "hypothetical"] = "actual"
    via: list[Annotated[Words, Field(min_length=1)]] = Field([], max_length=_STEPS_KEPT)


@router.get("/entities/{entity:path}")
def entity_page(request: Request, warehouse: Warehouse, entity: Words, visit: Annotated[Visit, Query()]) -> Response:
    known = warehouse.execute(_ENTITY, {"entity": entity}).one_or_none()
    if not known and not any(entity in each.members for each in watch_lists.all_lists(warehouse)):
        raise HTTPException(404, f"No statement names {entity}. Try the search box.")
    return _page(request, warehouse, entity, visit, group=known.sector if known else None)


@router.get("/topics/{topic:path}")
def topic_page(request: Request, warehouse: Warehouse, topic: Words, visit: Annotated[Visit, Query()]) -> Response:
    return _page(request, warehouse, TOPIC + topic, visit, driver=warehouse.scalar(_DRIVER, {"topic": topic}))


@router.get("/suggestions")
def suggestions(request: Request, warehouse: Warehouse, q: Words, or_words: bool = False) -> Response:
    return render(request, "suggestions.html", typed=q, found=suggest(warehouse, q), or_words=or_words)


def _page(
    request: Request,
    warehouse: Connection,
    thing: str,
    visit: Visit,
    group: str | None = None,
    driver: str | None = None,
) -> Response:
    is_topic = thing.startswith(TOPIC)
    within = Filters(since=visit.since, until=visit.until, modality=visit.modality)
    as_a_cause = Matches(warehouse, within.but(**as_cause(thing)))
    asked = as_a_cause if is_topic else Matches(warehouse, within.but(subject=thing))
    own = asked.countable()
    within = within.but(since=own.filters.since)

    exposed = answers.exposed(warehouse, thing, within)
    edges = {"left": graph.drivers(own, thing), "right": graph.affected(exposed)}
    named = [thing, group, *visit.via, *(edge.thing for edge in edges["left"])]
    reasons = [] if is_topic else answers.reasons(warehouse, thing, within)
    return render(
        request,
        "thing.html",
        thing=thing,
        is_topic=is_topic,
        group=group,
        driver=driver,
        visit=visit,
        onward=visit.but(via=[*visit.via, thing][-_STEPS_KEPT:]),
        within=within,
        latest=latest_day(warehouse),
        years=years_with_news(warehouse),
        totals=charts.counts(own, charts.ALL_GOOD_AND_BAD),
        as_cause=None if is_topic else charts.counts(as_a_cause.but(since=within.since), [{}])[0],
        timeline=charts.timeline(own, _BY_POLARITY),
        reasons=reasons,
        exposed=exposed,
        moves=charts.ranking(own, "metric", [{"impact": "up"}, {"impact": "down"}]) if is_topic else [],
        edges=edges,
        names=names_of(warehouse, [*named, *(each.thing for each in reasons + exposed)]),
        lists=watch_lists.all_lists(warehouse),
    )
