"""The period of an effect's change."""

from causal_etl.enrich.wording import word_lists
from causal_etl.enrich.wording.phrases import named_phrases

HORIZONS = ("day", "week", "month", "quarter", "year", "longer")

_PERIODS = named_phrases(word_lists("horizons")["periods"])


def read_horizon(effect: str) -> str | None:
    return _PERIODS.first(effect)
