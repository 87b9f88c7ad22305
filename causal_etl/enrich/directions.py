"""Which way an entity went, as a cause or as a subject. A chain of statements takes its sign from the two."""

from collections.abc import Collection

from causal_etl.enrich.wording.lists import word_lists
from causal_etl.enrich.wording.phrases import named_phrases, plain_words

_DIRECTIONS = named_phrases(word_lists("directions")["directions"])
_PRICED = {"commodity", "currency", "index"}  # these go up or down only with their price
_UNSIGNED = {"rate", "institution"}  # "Treasuries rose" may be the price or the yield


def cause_direction(cause: str, entities: Collection[str]) -> str | None:
    """Up for "a stronger dollar", down for "the slowdown in China", and None for "oil prices" or in any doubt."""
    types = set(map(_type, entities))
    is_one_thing = len(entities) == 1 or types == {"commodity"}  # "higher oil and gas prices"
    if not is_one_thing or types & _UNSIGNED:
        return None
    said = {found.name for found in _DIRECTIONS.find(plain_words(cause))}
    if types == {"commodity"}:
        said.discard("of_commodities")
    return said.pop() if said in ({"up"}, {"down"}) else None


def subject_direction(subject: str | None, metric: str | None, polarity: str | None) -> str | None:
    if not subject or _type(subject) in _UNSIGNED:
        return None
    if _type(subject) in _PRICED and metric not in ("market_price", "share_price"):
        return None
    return {"good": "up", "bad": "down"}.get(polarity or "")


def _type(entity: str) -> str:
    return entity.partition(":")[0]
