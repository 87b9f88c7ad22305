"""Noun phrases that name no one: they point at an entity, or are a number that must have an owner."""

import re
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Literal, NamedTuple

from causal_etl.enrich.entities import vocabulary as words
from causal_etl.enrich.entities.entity import Entity
from causal_etl.enrich.entities.subjects.nouns import head
from causal_etl.enrich.entities.subjects.tokens import Token
from causal_etl.enrich.entities.things import things

MeasureKind = Literal[
    "account",  # a company's: "gross margin"
    "quantity",  # a company's or a whole market's: "demand"
    "unnamed",  # a business's, by its metric alone: "a weak quarter"
    "activity",  # a company's or an economy's: "growth"
    "indicator",  # an economy's: "inflation"
    "fiscal",  # a state's, unless the story is a company's: "the budget"
    "result",  # any number, which only a report on results gives an owner: "the higher forecast"
    "condition",  # an economy's, by its metric alone: "a slower pace"
    "surveyed",  # any other number, which only a survey of businesses gives an owner
    "act",  # what a company does or undergoes: "a recall"
    "step",  # that of the company in the headline: "the move"
    "price",
    "move",  # a share's or another price's: "a weekly decline"
    "stocks",
    "rate",
    "yield",
]

_ACCOUNT = re.compile(
    r"\b(?:(?:share|stock) price|deposit[ao]ry receipts|market (?:value|cap|share)|(?:top|bottom) line|balance sheet)$"
)
_INDICATOR = re.compile(
    r"\b(?:domestic (?:product|demand)|(?:labou?r|jobs?) market|job (?:growth|creation|gains)|consumer prices"
    r"|(?:trade|budget) (?:gap|deficit|surplus)"
    r"|(?:consumer|household|business) (?:sentiment|confidence|morale|spending|investment))\b"
)
_PLAIN = words.PRICE_WORDS | words.TRAILING
_MOODS = ("confidence", "sentiment", "optimism", "uncertainty")
_MARKET = frozenset(["market", "markets"])
_COMPANY_METRICS = frozenset(["revenue", "profit", "margin", "cost", "cash_debt", "volume", "share_price", "tax", None])


class Pointer(NamedTuple):
    """Words that stand for an entity: "it", "we", "the chipmaker", "the metal"."""

    kind: str  # "it", "we", "they", "businesses", "group", "central bank", "regulator", or a type of entity
    position: int
    sector: str | None = None  # what "the chipmaker" implies


class Measure(NamedTuple):
    """A number with no owner named: "gross margin", "inflation", "prices"."""

    kind: MeasureKind
    position: int
    otherwise: Entity | None = None  # its owner, if the text is about no other: the sector, for "car sales"
    is_output: bool = False  # as "production" is and "costs" are not, so that it may be a whole economy's


def read_pointer(tokens: Sequence[Token]) -> Pointer | None:
    said = [token.word for token in tokens]
    start = tokens[0].start
    if said == ["its", "own"]:
        return None
    if ("its" in said and said[0] != "the") or said[0] == "it":
        return Pointer("it", start)
    if "our" in said or said == ["we"] or said[0] == "us":
        return Pointer("we", start)
    if said[0] == "their" or said in (["they"], ["them"]):
        return Pointer("they", start)
    if said[0] in ("company", "group") and len(said) > 1:
        return Pointer("company", start)
    if (
        tokens[0].owns
        and said[1:2]
        and (said[1] in ("no", "top", "leading") or said[1].endswith("est"))
        and head(tokens) in words.COMPANY_NOUNS
    ):
        return Pointer("company", start, words.COMPANY_NOUNS[head(tokens)])  # "Europe's largest carmaker"
    if said[-2:] == ["government", "shutdown"]:
        return Pointer("country", start)
    if said[0] not in ("the", "this") or len(said) == 1:
        return None
    owners = (place for place, token in enumerate(tokens) if token.owns and token.word not in ("world", "year"))
    actors = (place for place, (noun, verb) in enumerate(pairwise(said)) if _is_acting(noun, verb, said[place + 2 :]))
    end = next(chain(owners, actors), said.index(head(tokens)))
    noun = said[end]
    if tokens[end].entity:
        return None
    if said[end - 1 : end + 1] == ["central", "bank"]:
        return Pointer("central bank", start)
    if noun in words.COMPANY_NOUNS or (noun.endswith("maker") and noun not in ("policymaker", "lawmaker")):
        if not words.NOT_A_BUSINESS.isdisjoint(said[:end]):
            return None
        if noun == "group" and not any(token.capital or token.entity or token.owns for token in tokens[1 : end + 1]):
            return Pointer("group", start)
        return Pointer("company", start, words.COMPANY_NOUNS.get(noun))
    is_ranked = said[1] == "world" and noun == "economy" and tokens[1].owns and said[end - 1].endswith("est")
    if (noun == "government" and end == 1) or is_ranked:
        return Pointer("country", start)
    is_plain = not any(token.entity or token.capital for token in tokens[1:end])
    is_plain = is_plain and not (noun in ("department", "committee") and end > 1)  # "the fire department"
    if noun in words.THING_NOUNS and is_plain and (words.THING_NOUNS[noun] != "sector" or end == 1):
        return Pointer(words.THING_NOUNS[noun], start)
    return None


def _is_acting(noun: str, verb: str, rest: Sequence[str]) -> bool:
    """As in "saw the driller paying out", but not in "the bank lending rate"."""
    return noun in words.COMPANY_NOUNS and verb.endswith("ing") and words.MEASURES.isdisjoint(rest)


def _is_another_owner(token: Token, said: list[str]) -> bool:
    """As in "a company's revenue", "the companies' shares" and "the market's outlook"."""
    is_many = token.word in words.GROUPS or token.word == "market"
    return is_many or (said[0] in ("a", "an") and token.word in words.COMPANY_NOUNS)


def read_measure(tokens: Sequence[Token], metric: str | None) -> Measure | Pointer | None:
    said = [token.word for token in tokens]
    noun, start = head(tokens), tokens[0].start
    nouns = set(said[: said.index(noun) + 1][-3:]) if noun in words.MEASURES else {noun}
    if any(token.owns and _is_another_owner(token, said) for token in tokens):
        return None
    if metric == "share_price" and noun in _MARKET and set(said) <= _PLAIN | _MARKET | {"broader", "financial"}:
        is_broad = noun == "markets" or not {"global", "world", "broader"}.isdisjoint(said)
        return Measure("stocks", start, things().by_id["index:stocks"] if is_broad else None)
    if metric == "share_price" and noun in ("sell-off", "selloff", "rally") and len(said) <= 3:
        return Measure(
            "account", start, None if tokens[-2:][0].owns and "stock" in said else things().by_id["index:stocks"]
        )
    if not words.WORLDWIDE.isdisjoint(said) and noun in ("shipments", "deliveries"):  # a whole market's
        return None
    if _ACCOUNT.search(" ".join(said)) or (nouns & words.ACCOUNTS and metric != "rates"):
        return None if said[0] in ("these", "those") else Measure("account", start)
    if not words.WORLDWIDE.isdisjoint(said) and noun not in ("price", "prices"):
        return None
    if noun in _MOODS and not _INDICATOR.search(" ".join(said)):  # as often investors' as a nation's
        return Measure("condition", start) if metric == "economy" else None
    if metric in ("cost", "cash_debt", "tax", "economy", "other") and words.PUBLIC_FINANCES & nouns:
        return Measure("fiscal", start)
    if noun in ("jobs", "hiring", "positions") and metric in ("economy", "volume"):
        return Measure("activity", start)
    is_indicator = nouns & words.INDICATORS or _INDICATOR.search(" ".join(said))
    if is_indicator and metric not in ("revenue", "profit", "margin"):
        return Measure("indicator", start)
    if noun in ("government", "administration", "parliament", "lawmakers") and len(said) <= 3:
        return Pointer("country", start)
    if noun in words.MAYBE_INDICATORS and metric == "economy":
        return Measure("activity" if noun in words.MAYBE_ACCOUNTS else "indicator", start)
    is_plain = all(word == noun or word in _PLAIN or word.endswith("ing") for word in said)
    if noun in ("yield", "yields", "rate", "rates") and metric == "rates" and (is_plain or noun.startswith("yield")):
        kind: MeasureKind = "yield" if noun.startswith("yield") else "rate"
        return Measure(kind, start, things().by_id["rate:interest_rates"] if noun == "rates" else None)
    if noun in ("price", "prices", "futures", "contract") and metric in ("market_price", "share_price"):
        if said[-2:] in (["share", "prices"], ["stock", "prices"]):
            return Measure("quantity", start)
        return Measure("price", start) if is_plain else None
    if noun in words.MAYBE_ACCOUNTS and metric in _COMPANY_METRICS:
        is_line_item = noun in words.LINE_ITEMS or (noun == "growth" and metric != "volume")
        return Measure("account" if is_line_item else "quantity", start, is_output=metric == "volume")
    is_act = noun in words.ACTS and (noun != "fine" or said[0] in words.DETERMINERS)
    if is_act or said[-2:] == ["job", "cuts"] or (noun == "jobs" and metric == "action"):
        return Measure("act", start)
    is_part = (noun in words.PARTS and said[0] == "the") or any(
        one.owns and one.word in words.PARTS - {"brand"} for one in tokens
    )
    return Measure("account", start) if is_part else None
