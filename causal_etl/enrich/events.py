"""What kind of action an effect is."""

from causal_etl.enrich.wording.lists import word_lists
from causal_etl.enrich.wording.phrases import named_phrases

EVENTS: tuple[str, ...] = tuple(word_lists("events")["events"])

_EVENTS = named_phrases(word_lists("events")["events"])


def read_event(effect: str, metric: str | None) -> str | None:
    return _EVENTS.first(effect) if metric == "action" else None
