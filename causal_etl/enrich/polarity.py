"""Whether a cause's push is good or bad for the effect's subject."""

from causal_etl.enrich.wording.lists import word_lists, word_set
from causal_etl.enrich.wording.phrases import named_phrases
from causal_models.links import Link

_LISTS = word_lists("polarity")
_THINGS = named_phrases(_LISTS["things"])
_SIGNALS = named_phrases(_LISTS["signals"])
_RELIEF = named_phrases(_LISTS["relief"])
_ACCUSED = word_set(_LISTS["events"]["accused"])
_OPPOSITE = {"good": "bad", "bad": "good"}
_MIXED_METRICS = {"economy", "cash_debt", "volume", "tax", "other"}  # each holds good things and bad ones
_TRADED = {"commodity", "currency", "index", "rate"}  # for any other subject, a price may be one that it pays


def read_polarity(label: Link, effect: str, signal: str, event: str | None, subject_type: str | None) -> str | None:
    if label.modality == "negated":
        return None
    said = _SIGNALS.first(signal) if label.metric != "rates" else None
    polarity = _of_effect(label, effect, signal, event, subject_type)
    if polarity is None:
        return None if (said, label.direction) in (("good", "down"), ("bad", "up")) else said  # as in "helped cut"
    if label.role == "offsets":
        return _OPPOSITE[polarity]
    return "bad" if said == "bad" else polarity  # what "hurt" growth was bad, though there was growth


def _of_effect(label: Link, effect: str, signal: str, event: str | None, subject_type: str | None) -> str | None:
    if event in _LISTS["events"]["bad"]:
        return "bad"
    if event in _LISTS["events"]["accusations"]:
        return None if _ACCUSED.isdisjoint(effect.split()) else "bad"
    if event in _LISTS["events"]["directed"]:
        of_a_rise = "good"
    else:
        is_mixed = label.metric in _MIXED_METRICS or (label.metric == "market_price" and subject_type not in _TRADED)
        thing = _THINGS.first(effect) if is_mixed else None
        if thing == "bad" and label.direction == "down" and not _RELIEF.first(f"{signal} {effect}"):
            return "bad"  # the models often read "caused disruptions" as a move down
        of_a_rise = thing or _LISTS["metrics"].get(label.metric)
    if of_a_rise not in _OPPOSITE:
        return None
    return {"up": of_a_rise, "down": _OPPOSITE[of_a_rise]}.get(label.direction or "")
