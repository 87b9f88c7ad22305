"""Whether a cause's push is good or bad for the effect's subject."""

from causal_etl.enrich.wording.lists import word_lists, word_set
from causal_etl.enrich.wording.phrases import named_phrases
from causal_models.links import Link

_LISTS = word_lists("polarity")
_THINGS = named_phrases(_LISTS["things"])
_SIGNALS = named_phrases(_LISTS["signals"])
_ACCUSED = word_set(_LISTS["events"]["accused"])
_OPPOSITE = {"good": "bad", "bad": "good"}
_MIXED_METRICS = {"economy", "cash_debt", "volume", "tax", "other"}  # each holds good things and bad ones


def read_polarity(label: Link, effect: str, signal: str, event: str | None) -> str | None:
    if label.modality == "negated":
        return None
    polarity = _of_effect(label, effect, event)
    if polarity is None:
        said = _SIGNALS.first(signal) if label.metric != "rates" else None
        return None if (said, label.direction) in (("good", "down"), ("bad", "up")) else said  # as in "helped cut"
    return _OPPOSITE[polarity] if label.role == "offsets" else polarity


def _of_effect(label: Link, effect: str, event: str | None) -> str | None:
    if event in _LISTS["events"]["bad"]:
        return "bad"
    if event in _LISTS["events"]["accusations"]:
        return None if _ACCUSED.isdisjoint(effect.split()) else "bad"
    if event in _LISTS["events"]["directed"]:
        of_a_rise = "good"
    else:
        thing = _THINGS.first(effect) if label.metric in _MIXED_METRICS else None
        of_a_rise = thing or _LISTS["metrics"].get(label.metric)
    if of_a_rise not in _OPPOSITE:
        return None
    return {"up": of_a_rise, "down": _OPPOSITE[of_a_rise]}.get(label.direction or "")
